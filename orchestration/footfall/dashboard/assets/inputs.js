// Mends two habits of Streamlit's inputs.
export default function ({ setTriggerValue }) {
  (window.footfallInputs ??= listen({})).send = setTriggerValue;
}

function listen(state) {
  const on = (type, handle) => document.addEventListener(type, handle, true);

  // A list shows its choice as text, and would add to that whatever is typed.
  let typed = null;
  on("beforeinput", ({ target, inputType }) => {
    if (target.role === "combobox" && inputType.startsWith("insert") && target.value !== typed) target.select();
  });
  on("input", ({ target }) => (typed = target.value));
  on("pointerup", ({ target }) => target.closest?.('[role="option"]') && (typed = null));
  on("keydown", ({ key }) => key === "Enter" && (typed = null));

  // A calendar keeps an impossible date in its box, while the page goes on with the old one.
  const check = ({ target }) => {
    if (target.dataset?.testid !== "stDateInputField") return;
    const text = target.value.replaceAll("\u2013", "-");
    const isDate = new Date(text).toJSON()?.slice(0, 10) === text && text >= "1900" && text < "2200";
    if (!isDate) state.send("refused", text.trim() || "-");
  };
  on("focusout", check);
  on("keydown", (event) => event.key === "Enter" && check(event));
  return state;
}
