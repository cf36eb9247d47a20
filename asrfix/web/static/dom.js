// What the review page and the score report share.
export const byId = (id) => document.getElementById(id);

/** `properties` may be just a class name. Strings become text, never markup; false is skipped. */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  for (const child of children.flat()) if (child || child === 0) element.append(child);
  return element;
}

export function button(onclick, properties, ...children) {
  return Object.assign(make("button", properties, ...children), { type: "button", onclick });
}

export function clock(seconds) {
  const [hours, ...rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const padded = rest.map((part) => String(part).padStart(2, "0"));
  return (hours ? [hours, ...padded] : padded).join(":");
}
