"use strict";
// A phone shows no scroll bar, so a table that is cut off says so.
const tableSizes = new ResizeObserver(entries => requestAnimationFrame(() => {
  for (const { target } of entries) target.previousElementSibling.hidden = target.scrollWidth <= target.clientWidth + 1;
}));
for (const table of document.querySelectorAll(".scroll")) tableSizes.observe(table);
