// Calls to the server.

// Problem is an error that the user can act on; it may have a hint, file, line and col.
export class Problem extends Error {
  constructor(fields, status) {
    super(fields.message);
    Object.assign(this, fields, { status });
  }
}

export const isAbort = error => error.name === "AbortError";

export async function post(name, request, signal) {
  const response = await fetch(`api/${name}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${location.hash.slice(1)}` },
    body: JSON.stringify(request),
    signal,
  }).catch(error => {
    throw isAbort(error) ? error : new Problem({ message: "The server does not answer.", hint: "Is covary serve still running? Export still gives you the model's text." });
  });
  if (!response.ok) throw new Problem(await response.json(), response.status);
  return response;
}

export const call = async (name, request, signal) => (await post(name, request, signal)).json();

// events yields each line of an answer as it arrives.
export async function* events(name, request) {
  const reader = (await post(name, request)).body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ;) {
    const { value, done } = await reader.read();
    if (done) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const line of lines) yield JSON.parse(line);
  }
}

// latest returns a function that runs work(signal, ...args), and first cancels
// its run before, in the server too. Its method cancel only cancels.
export function latest(work, fail) {
  let controller;
  const run = async (...args) => {
    run.cancel();
    const { signal } = controller = new AbortController();
    try {
      await work(signal, ...args);
    } catch (error) {
      if (!signal.aborted) fail(error);
    }
  };
  run.cancel = () => controller?.abort();
  return run;
}

let mostBytes;

export function startAPI(server) { ({ mostBytes } = server); }

// upload puts a file into a request as it is, since the server knows the encodings.
export function upload(file) {
  return new Promise((resolve, reject) => {
    // The server would hang up on it, and the browser then hide the reason.
    const most = mostBytes * 3 / 4; // in base 64
    if (file.size > most) throw new Problem({ message: `${file.name} is larger than the ${most / 2 ** 20} MiB that the workbench takes.`, hint: "Use the command line for this file." });
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: reader.result.split("base64,")[1] ?? "" });
    reader.onerror = () => reject(new Problem({ message: `Cannot read ${file.name}.` }));
    reader.readAsDataURL(file);
  });
}
