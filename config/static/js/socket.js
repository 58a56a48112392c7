// The watch socket, kept open. Every message holds a whole game, so reconnecting is catching up.

// The server sends something at least every 10 s. A phone that changes network gets no close event.
const SILENCE_MS = 25000;
const LONGEST_WAIT_MS = 5000;
const NO_SUCH_GAME = 4404;

/** Follows the socket at `path` until the returned function is called. */
export function watch(path, { onMessage, onLink }) {
  const url = new URL(path, location.origin.replace(/^http/, "ws"));
  // The API speaks English unless it is asked for another language.
  const { lang } = document.documentElement;
  if (path.startsWith("/api/") && lang !== "en") url.searchParams.set("language", lang);
  const listeners = new AbortController();
  let socket, timer, failures = 0;

  function drop() {
    clearTimeout(timer);
    if (!socket) return;
    socket.onmessage = socket.onclose = null;
    socket.close();
    socket = null;
  }

  function lost(event) {
    drop();
    onLink(false);
    if (event?.code === NO_SUCH_GAME) return;
    // The random part spreads a hall's worth of phones out after a restart.
    timer = setTimeout(connect, Math.min(LONGEST_WAIT_MS, 300 * 2 ** failures++) * (0.5 + Math.random() / 2));
  }

  function connect() {
    drop();
    socket = new WebSocket(url);
    socket.onclose = lost;
    socket.onmessage = ({ data }) => {
      clearTimeout(timer);
      timer = setTimeout(lost, SILENCE_MS);
      failures = 0;
      onLink(true);
      onMessage(JSON.parse(data));
    };
    timer = setTimeout(lost, SILENCE_MS);
  }

  const { signal } = listeners;
  addEventListener("offline", lost, { signal });
  addEventListener("online", connect, { signal });
  addEventListener("pagehide", drop, { signal });
  addEventListener("pageshow", (event) => event.persisted && connect(), { signal });
  // A sleeping phone stops its timers, so its clocks need the server's values again.
  document.addEventListener("visibilitychange", () => document.hidden || connect(), { signal });
  connect();
  return () => {
    listeners.abort();
    drop();
  };
}
