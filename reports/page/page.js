// The page reads well without this script, which adds the filters and opens linked scenarios.
"use strict";
const filters = document.querySelector("form#filters");
const scenarios = [...document.querySelectorAll(".scenario")];

function filter() {
  const words = filters.text.value.toLowerCase().split(/\s+/);
  for (const scenario of scenarios) {
    const text = scenario.querySelector("summary").textContent.toLowerCase();
    const chosen = (key) => !filters[key].value || scenario.dataset[key].split(" ").includes(filters[key].value);
    scenario.hidden = !(["verdict", "harm", "requirement"].every(chosen) && words.every((word) => text.includes(word)));
  }
  filters.shown.value = `${scenarios.filter((scenario) => !scenario.hidden).length} of ${scenarios.length}`;
}

function reveal() {
  const scenario = document.querySelector(".scenario:target");
  if (!scenario) return;
  if (scenario.hidden) {
    filters.reset();
    filter();
  }
  scenario.open = true;
  scenario.scrollIntoView();
}

for (const scenario of scenarios) {
  scenario.addEventListener("toggle", () => {
    for (const mark of scenario.querySelectorAll("mark")) {
      mark.parentElement.scrollTop = mark.offsetTop - mark.parentElement.clientHeight / 3;
    }
  });
}
filters.hidden = false;
filters.addEventListener("input", filter);
filters.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", reveal);
addEventListener("load", reveal);
// A link to the scenario that is already in the address fires no hashchange.
addEventListener("click", (event) => event.target.hash === location.hash && reveal());
filter();
