// Building pages. Strings only ever become text nodes and attribute values, and never markup.

/** el("a.chip", {href}, children...). The attributes are optional, and false children are skipped. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
      else if (value !== false && value !== undefined) element.setAttribute(name, value);
    }
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) element.append(child);
  }
  return element;
}

/** The URL fragment of a view. `state` is anything that URLSearchParams takes. */
function address(view, state = {}) {
  const query = new URLSearchParams([...new URLSearchParams(state)].filter(([, value]) => value));
  return `#${view}${String(query) && `?${query}`}`;
}

/** Puts a change within a view into the URL. Typing makes one step of history, not one a letter. */
function remember(view, state, typedField = "") {
  const isSameStep = typedField && history.state?.typedField === typedField;
  history[isSameStep ? "replaceState" : "pushState"]({typedField}, "", address(view, state));
}

function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function shortened(text, length) {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** A long name may wrap after its underscores. */
function breakable(name) {
  return name.split(/(?=@)/).flatMap((part) => part.match(/[^_]*_+|[^_]+/g) ?? [])
    .flatMap((part, index) => index ? [el("wbr"), part] : part);
}

/** The tables mark code with backticks, and leave names with underscores unmarked. */
function prose(text) {
  return text.split(/(`[^`]*`|\bcl[A-Z]\w+|\w*_\w+)/).map(
    (part, index) => index % 2 ? el("code", part.replaceAll("`", "")) : part);
}

/** Only web addresses become links. */
function linkified(text) {
  return text.split(/(https?:\/\/[^\s"<>]*[^\s"<>.,;:)])/).map((part, index) => index % 2 ?
    el("a", {href: part, rel: "noreferrer"}, shortened(part.replace(/^https?:../, ""), 64)) : part);
}

function shellWord(text) {
  return /^[\w.@=:+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
