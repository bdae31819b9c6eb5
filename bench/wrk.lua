-- Posts the file that is named after "--", and ends with one line of counts.
function init(args)
  wrk.method = "POST"
  wrk.headers["Content-Type"] = "application/json"
  wrk.body = assert(io.open(args[1], "rb")):read("*a")
end

function done(summary)
  local e = summary.errors
  print(string.format("counts %d %d %d", summary.requests, summary.duration, e.connect + e.read + e.write + e.status + e.timeout))
end
