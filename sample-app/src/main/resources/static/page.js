import {draw, millis, WINDOW_MILLIS} from './plot.js';

// A browser opens six connections to a host. A longer call would fill them all with stalled checks.
const CALL_MILLIS = 3000;

let checks = [];
let calls = [];

const format = value => `${Math.round(value).toLocaleString('en')} ms`;

async function get(path) {
  const response = await fetch(path, {cache: 'no-store', signal: AbortSignal.timeout(WINDOW_MILLIS)});
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  return response.text();
}

function checkHealth() {
  const check = {start: performance.now()};
  checks.push(check);
  check.done = get('actuator/health').catch(() => check.failed = true).finally(() => {
    check.end = performance.now();
    document.querySelector('#status').textContent = check.failed ? 'The last health check failed.' : '';
  });
}

async function callHandler(card) {
  const call = {name: card.id, start: performance.now()};
  const [output, reply] = card.querySelectorAll('output, .reply');
  const buttons = document.querySelectorAll('button');
  calls.push(call);
  buttons.forEach(button => button.disabled = true);
  output.value = '…';
  reply.textContent = await get(`reports/${card.id}?millis=${CALL_MILLIS}`).catch(error => error.message);
  call.end = performance.now();

  const during = checks.filter(check => check.start >= call.start);
  await Promise.all(during.map(check => check.done));
  const measured = during.length > 0 && !during.some(check => check.failed);
  output.value = measured ? format(Math.max(...during.map(millis))) : '–';
  buttons.forEach(button => button.disabled = false);
}

function fill(selector, rows) {
  const table = document.querySelector(selector);
  table.replaceChildren();
  for (const cells of rows) {
    const row = table.insertRow();
    cells.forEach(text => row.insertCell().textContent = text);
  }
}

async function showReport() {
  try {
    const {handlers, watchdog, blockhound} = JSON.parse(await get('actuator/offload'));
    fill('#handlers', handlers.map(it =>
      [it.handler, it.scheduler ? `scheduler ${it.scheduler}` : 'event loop', format(it.blockedMillis)]));
    fill('#culprits', [
      ...watchdog.stalls.map(it => [it.culprit, it.location, 'watchdog', it.cause, it.count, format(it.maxMillis)]),
      ...blockhound.findings.map(it => [it.culprit, it.location, 'BlockHound', it.call, it.count, '']),
    ]);
  } finally {
    setTimeout(showReport, 1000);
  }
}

function redraw() {
  const recent = request => !request.end || request.end > performance.now() - WINDOW_MILLIS;
  checks = checks.filter(recent);
  calls = calls.filter(recent);
  draw(document.querySelector('#plot'), checks, calls);
}

for (const card of document.querySelectorAll('.handler')) {
  card.querySelector('button').addEventListener('click', () => callHandler(card));
}
setInterval(checkHealth, 250);
setInterval(redraw, 100);
showReport();
