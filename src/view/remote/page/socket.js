// The page of a server: one figure that fills the window, over a WebSocket.
/* global FigureScreen */

/** Why the server cannot be reached. A WebSocket that is refused does not say. */
async function diagnose() {
    try {
        const response = await fetch(location.href);
        // The server gives its reasons as plain text. A proxy's are whole pages.
        if (!response.ok && response.headers.get("Content-Type")?.startsWith("text/plain")) {
            return `Disconnected. ${await response.text()}`;
        }
    } catch {
        // The program has ended, or the tunnel is down.
    }
    return "Disconnected. Trying again…";
}

function startPage() {
    /** @type {WebSocket} */
    let socket;
    let failures = 0;
    document.body.style.cssText = "margin: 0; position: fixed; inset: 0";
    const figure = new FigureScreen(document.body, (message) => socket.send(message), false);
    figure.onTitle = (title) => {
        document.title = title || "Lightwell";
    };
    figure.canvas.focus();

    function connect() {
        socket = new WebSocket(location.href.replace(/^http/, "ws").replace(/#.*/, ""));
        socket.binaryType = "arraybuffer";
        // A proxy opens the socket before it knows whether the server will, so only a message
        // shows that the server is there.
        let hasAnswered = false;
        socket.onopen = () => figure.connect();
        socket.onmessage = (event) => {
            if (!hasAnswered) {
                [hasAnswered, failures] = [true, 0];
                figure.showConnected();
            }
            figure.receive(new Uint8Array(event.data));
        };
        socket.onclose = async ({ reason }) => {
            if (hasAnswered || reason) {
                figure.disconnect(`Disconnected${reason && `: ${reason}`}. Trying again…`);
            } else {
                figure.isConnected = false;
                figure.disconnect(await diagnose());
            }
            failures += 1;
            setTimeout(connect, Math.min(250 * failures, 2000));
        };
    }
    connect();
}

startPage();
