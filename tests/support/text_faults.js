// Every place where a page's or a chart's text is cut, overlaps, or breaks in a word.
() => {
  const faults = [];
  const lines = [];

  const boxesOf = (node, start, end) => {
    const range = document.createRange();
    range.setStart(node, start);
    range.setEnd(node, end);
    return [...range.getClientRects()].filter((box) => box.width > 0);
  };

  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (!node.data.trim() || node.parentElement.closest("style, metadata")) continue;
    const isTick = node.parentElement.closest(".axis");  // it may overhang its axis

    const frames = isTick ? "section" : "td, th, section, aside, header, svg, body";
    const frame = node.parentElement.closest(frames);
    const room = frame.getBoundingClientRect();
    const right = Math.min(room.right, document.documentElement.clientWidth);
    for (const box of boxesOf(node, 0, node.length)) {
      lines.push({ box, text: node.data });
      const isCutAcross = box.left < room.left - 1 || box.right > right + 1;
      const isCutDown = box.top < room.top - 2 || box.bottom > room.bottom + 2;
      if (isCutAcross || isCutDown) faults.push(`cut: ${node.data}`);
    }

    for (const word of node.data.matchAll(/[\p{L}\p{N}]+/gu)) {
      const boxes = boxesOf(node, word.index, word.index + word[0].length);
      if (boxes.length > 1) faults.push(`broken: ${word[0]}`);
    }
    const mayBreakAfter = node.nextSibling?.nodeName === "WBR";
    const rest = node.nextSibling?.nextSibling?.data ?? "";
    if (mayBreakAfter && /\p{L}$/u.test(node.data) && /^\p{Ll}/u.test(rest)) {
      faults.push(`may break: ${node.data} ${rest}`);
    }
  }

  // A line's box has some empty space above and below its letters.
  for (const [index, one] of lines.entries()) {
    for (const other of lines.slice(index + 1)) {
      const [a, b] = [one.box, other.box];
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > 1.5 && down > Math.min(a.height, b.height, a.width, b.width) / 4) {
        faults.push(`overlap: ${one.text} / ${other.text}`);
      }
    }
  }
  return faults;
}
