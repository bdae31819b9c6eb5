# Why the judge may pass some mutants in the gemini style. internal/running/gauge/survivors.yaml explains the notation.
# The reasons are model-written.

# The upstream request
- why: A turn without a role is the user's, and calls pair with their results by name and position too.
  mutants: ["gemini request contents[user].role: delete", "gemini request contents[(user|model)].parts[].(functionCall|functionResponse).id: delete"]
- why: The model reads the whole object of a result, whatever its keys.
  mutants: ["gemini request contents[user].parts[].functionResponse.response.output: rename"]
- why: The order of tools says nothing.
  mutants: ["gemini request tools[].functionDeclarations[]: swap with []"]
- why: These are results, which have their ids.
  in: (answers/details|signatures/keeps-its-place)
  mutants: ["gemini request contents[user].parts[]: swap with []"]
- why: The order of the model's text and its first call within one turn tells it nothing.
  in: (answers/details|answers/reasoning-goes-back|prompts/order)
  mutants: ["gemini request contents[model].parts[]: swap with []"]
- why: This is the stand-in on a call from before the user's last text, which the API does not check.
  in: (dialects/search|images/among-parallel-results|prompts/order)
  mutants: ["gemini request contents[model].parts[].thoughtSignature: (change|cut|delete|double)"]
- why: The model thinks all the same, and only does not show it.
  mutants: ["gemini request generationConfig.thinkingConfig.includeThoughts: (change|delete)"]
- why: A tool may have any legal alias. The recorded model still calls the old one, which is then the model's fault.
  mutants: ["gemini request tools[].functionDeclarations[].name: (change|cut|double)"]
- why: The API's own type of schema has no additionalProperties, so a translator may have to drop it.
  mutants: ["gemini request *(parametersJsonSchema|responseJsonSchema).additionalProperties: (change|delete|rename)"]
- why: >
    A known gap, as on Chat. The function that stands for a search or a custom tool is the translator's own, and the judge asks only
    that its schema is valid and has a string for the query or the input.
  in: (dialects/*|descriptions/grammar)
  mutants:
    - "gemini request tools[].functionDeclarations[].description: (change|cut)"
    - "gemini request *.parametersJsonSchema.properties.(limit|limit.type|query.description|input.description): *"
    - "gemini request *.parametersJsonSchema.required: (delete|rename)"
    - "gemini request contents[model].parts[].functionCall.args.input: rename"
- why: This is the result of a search, which the translator words itself. The tools that it found are checked.
  in: dialects/search
  mutants: ["gemini request contents[user].parts[].functionResponse.response.output: *"]
- why: >
    A known gap, as on Chat. Words may stand for an image in a result, and the judge does not read what they promise. The
    translator's own turn with the image may stand anywhere.
  in: images/among-parallel-results
  mutants:
    - "gemini request contents[user].parts[].(functionResponse.response.output|text): (change|cut|double)"
    - "gemini request contents[user].parts[].functionResponse.response.output: (delete|retype)"
    - "gemini request contents[user].parts[]: (delete|double|swap with [])"
    - "gemini request contents[user]: (delete|swap with [user])"

# The client reply
- why: The translator may give the client call ids of its own.
  mutants: ["gemini reply output[(function_call|custom_tool_call)].call_id: (change|cut|double)"]
- why: >
    The reference carries a signature in a reasoning item without text, and a translator may keep it as it likes. In a real
    conversation the next turn shows whether it goes back. The same places in an item with text are judged in the other styles.
  mutants:
    - "gemini reply output[reasoning](: (delete|retype)|.id: retype|.(encrypted_content|summary*|type): *)"
    - "gemini stream [output_item.(added|done)].item.(encrypted_content|summary*): *"
    - "gemini stream [reasoning_summary_text.done].text: change"
- why: The next request puts the text and the calls in one turn again, each signature with its call.
  mutants: ["gemini reply output[*]: swap with [reasoning]", "gemini reply output[reasoning]: swap with [assistant]"]
- why: A call has one delta, and is as good without it, since the item's done event holds it whole.
  mutants: ["gemini stream [(function_call_arguments|custom_tool_call_input).delta](: delete|.delta: retype|.type: *)"]
