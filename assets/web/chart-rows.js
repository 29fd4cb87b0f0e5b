// A chart of hundreds of rows is laid out whole, but holds only the rows that are near the view.

const STEP = 10;

/** The values of `y` from a little above the window to a little below. They move `STEP` rows at a time. */
export function rowsInView(plot) {
  if (!plot.chart.isLong) return [-Infinity, Infinity];
  const [last, first] = plot.chart.layout.yaxis.range;
  const { top, height } = plot.getBoundingClientRect();
  const rowAt = (pixel) => STEP * Math.floor((first + ((last - first) * (pixel - top)) / height) / STEP);
  // The heading's height is not counted, and the upper margin allows for it.
  return [rowAt(0) - 2 * STEP, rowAt(innerHeight) + STEP];
}

/** The chart with only the points of those rows. A trace's `customdata` is each point's old index. */
export function within({ traces, words }, [from, to]) {
  const isIn = (y) => from <= y && y <= to;
  const cut = (trace) => {
    const kept = trace.y.flatMap((y, at) => (isIn(y) ? [at] : []));
    const part = (value) => {
      if (Array.isArray(value)) return kept.map((at) => value[at]);
      return value instanceof Object ? Object.fromEntries(Object.entries(value).map(([name, each]) => [name, part(each)])) : value;
    };
    return { ...part(trace), customdata: kept };
  };
  if (to === Infinity) return { traces, words };
  return { traces: traces.map(cut), words: words.filter(([, y, , , , isAlwaysDrawn]) => isAlwaysDrawn || isIn(y)) };
}
