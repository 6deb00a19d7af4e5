export const WINDOW_MILLIS = 20_000;

const SLOW_MILLIS = 100;
const [LEFT, RIGHT, TOP, BOTTOM] = [56, 1000, 22, 206];
const LEVELS = {1: '1 ms', 10: '10 ms', 100: '100 ms', 1000: '1 s', 10000: '10 s'};

/** How long a request took, or has taken so far. */
export const millis = request => (request.end ?? performance.now()) - request.start;

/** Draws a bar for each health check, on a logarithmic scale, over a band for each slow call. */
export function draw(svg, checks, calls) {
  const now = performance.now();
  const x = time => Math.max(LEFT, RIGHT - (now - time) / WINDOW_MILLIS * (RIGHT - LEFT));
  const y = latency => BOTTOM - Math.min(1, Math.log10(Math.max(1, latency)) / 4) * (BOTTOM - TOP);

  const levels = Object.entries(LEVELS).flatMap(([level, label]) => [
    shape('line', {class: 'grid', x1: LEFT, x2: RIGHT, y1: y(level), y2: y(level)}),
    shape('text', {x: LEFT - 8, y: y(level) + 4, 'text-anchor': 'end'}, label),
  ]);
  const times = [
    shape('text', {x: LEFT, y: BOTTOM + 20}, `${WINDOW_MILLIS / 1000} s ago`),
    shape('text', {x: RIGHT, y: BOTTOM + 20, 'text-anchor': 'end'}, 'now'),
  ];
  const bands = calls.map(call => shape('g', {class: `call ${call.name}`},
    shape('rect', {x: x(call.start), width: x(call.end ?? now) - x(call.start), y: 0, height: BOTTOM}),
    shape('text', {x: x(call.start) + 6, y: 15}, call.name)));
  const bars = checks.filter(check => x(check.start) > LEFT).map(check => shape('rect', {
    class: `check ${check.failed || millis(check) > SLOW_MILLIS ? 'slow' : ''} ${check.end ? '' : 'pending'}`,
    x: x(check.start), width: 7, rx: 2, y: y(millis(check)), height: BOTTOM - y(millis(check)),
  }));
  svg.replaceChildren(...levels, ...times, ...bands, ...bars);
}

function shape(name, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', name);
  Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, value));
  element.append(...children);
  return element;
}
