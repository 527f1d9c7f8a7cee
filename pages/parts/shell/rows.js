// Draws the table that rows.py describes. Text is only ever set as text.
export default function ({ data, parentElement, setTriggerValue }) {
  const add = (parent, tag, properties = {}) => parent.appendChild(Object.assign(document.createElement(tag), properties));
  const leading = data.columns.filter((column) => !column.under);
  const beneath = (column) => data.columns.filter((other) => other.under === column.name);

  parentElement.querySelector("table")?.remove();
  const table = add(parentElement, "table", { className: "rows", ariaLabel: data.name });

  const heading = (parent, column) => {
    const label = add(parent, column.sorts ? "button" : "span", { textContent: column.name });
    if (column.sorts) label.onclick = () => setTriggerValue("sort", column.name);
    if (column.arrow) label.append(` ${column.arrow}`);
  };
  const header = table.createTHead().insertRow();
  for (const column of leading) {
    const cell = add(header, "th", { className: column.kind, scope: "col", title: column.help });
    heading(cell, column);
    const small = add(cell, "small");
    beneath(column).forEach((other) => heading(small, other));
  }

  const value = (parent, column, row) => {
    const text = column.cells[row];
    if (!text) return;
    const span = add(parent, "span", { textContent: text, title: column.help });
    span.dataset.column = column.name;
    if (Object.hasOwn(column.colours, text)) {
      span.textContent = text.slice(1);
      span.prepend(Object.assign(document.createElement("i"), { textContent: text[0], style: `color: ${column.colours[text]}` }));
    }
  };
  const body = table.createTBody();
  data.opens.forEach((opens, row) => {
    const line = body.insertRow();
    for (const column of leading) {
      const cell = add(line, "td", { className: column.kind });
      value(cell, column, row);
      const small = add(cell, "small");
      beneath(column).forEach((other) => value(small, other, row));
    }
    if (!opens) return;
    const open = ({ target }) => setTriggerValue("open", [row, (target.dataset.column ? target : target.querySelector("span"))?.dataset.column ?? ""]);
    line.tabIndex = 0;
    line.onclick = (event) => getSelection().isCollapsed && open(event);
    line.onkeydown = (event) => event.key === "Enter" && open(event);
  });
}
