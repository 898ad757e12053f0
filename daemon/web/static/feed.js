const SILENCE_MS = 4000; // the daemon speaks every second, so a longer silence means that it has frozen
const RETRY_MS = 700;

export const options = new URLSearchParams(location.search);

/** One of the daemon's addresses, with this page's token if it has one. */
export function address(path, query = {}) {
  const url = new URL(path, location.origin);
  url.search = new URLSearchParams(options.has("token") ? { ...query, token: options.get("token") } : query);
  return url;
}

/**
 * Follows a feed for as long as the page is open. A message such as {state: …} goes to the handler of that
 * name, and `connected` hears each loss and return.
 */
export function follow(feed, handlers) {
  let connected;
  const report = (now) => {
    if (now !== connected) handlers.connected((connected = now));
  };

  const connect = () => {
    const socket = new WebSocket(address(`/feed/${feed}`).href.replace(/^http/, "ws"));
    const giveUp = () => {
      clearTimeout(watchdog);
      socket.onmessage = socket.onclose = null; // a frozen daemon would never answer the close
      socket.close();
      report(false);
      setTimeout(connect, RETRY_MS);
    };
    let watchdog = setTimeout(giveUp, SILENCE_MS);
    socket.onclose = giveUp;
    socket.onmessage = ({ data }) => {
      clearTimeout(watchdog);
      watchdog = setTimeout(giveUp, SILENCE_MS);
      report(true);
      for (const [kind, value] of Object.entries(JSON.parse(data))) handlers[kind]?.(value);
    };
  };
  connect();
}
