// A report reads well without this script, which adds the filters, the copy buttons and the cells of the matrix.
"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function setUpFilters(form) {
  const scenarios = all(".scenario"), controls = all("input, select", form);
  const searched = new Map(scenarios.map((s) => [s, all("summary, .steps, .said, .journey", s).map((part) => part.textContent).join(" ").toLowerCase()]));

  function apply() {
    const words = form.text.value.toLowerCase().split(/\s+/), chosen = all("select", form).filter((select) => select.value);
    for (const scenario of scenarios) {
      const fits = (select) => scenario.dataset[select.name].split(" ").includes(select.value);
      scenario.hidden = !(chosen.every(fits) && words.every((word) => searched.get(scenario).includes(word)));
    }
    form.shown.value = `${scenarios.filter((scenario) => !scenario.hidden).length} of ${scenarios.length}`;
  }

  function readAddress() {
    const query = new URLSearchParams(location.search);
    for (const control of controls) control.value = query.get(control.name) ?? "";
    apply();
  }

  function writeAddress(how, hash) {
    const address = new URL(location.href);
    address.search = new URLSearchParams(controls.filter((control) => control.value).map((control) => [control.name, control.value]));
    address.hash = hash;
    history[how](null, "", address);
    apply();
  }

  function reveal() {
    const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    if (!(target instanceof HTMLDetailsElement)) return;
    if (target.hidden) {
      form.reset();
      writeAddress("replaceState", location.hash);
    }
    target.open = true;
    target.scrollIntoView();
  }

  form.hidden = false;
  // Each choice is a step for Back, and a search is one however many letters it has.
  form.addEventListener("input", ({target}) => {
    const goesOnTyping = target === form.text && new URLSearchParams(location.search).has("text");
    writeAddress(goesOnTyping ? "replaceState" : "pushState", "");
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("popstate", readAddress);
  addEventListener("hashchange", reveal);
  addEventListener("pageshow", () => {
    readAddress();
    reveal();
  });
  // A link to what is already in the address fires no hashchange.
  addEventListener("click", (event) => event.target.hash === location.hash && reveal());
  readAddress();
}

for (const scenario of all(".scenario")) {
  scenario.addEventListener("toggle", () => {
    for (const mark of all("mark:first-of-type", scenario)) {
      mark.parentElement.scrollTop = mark.offsetTop - mark.parentElement.clientHeight / 3;
    }
  });
}

for (const button of all(".again button")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const command = button.previousElementSibling;
    getSelection().selectAllChildren(command);
    try {
      await navigator.clipboard.writeText(command.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Press Ctrl-C"; // a page that is served by plain HTTP has no clipboard
    }
  });
}

for (const button of all("td button")) {
  button.addEventListener("click", () => {
    const dialog = document.querySelector("dialog"), {run, causes, title, about} = button.dataset;
    const cause = (number) => document.getElementById(`cause-${run}-${number}`).content.cloneNode(true);
    dialog.querySelector("h2").textContent = title;
    dialog.querySelector("p").textContent = about;
    dialog.lastElementChild.replaceChildren(...causes.split(" ").filter(Boolean).map(cause));
    dialog.showModal();
  });
}

all("form#filters").forEach(setUpFilters);
