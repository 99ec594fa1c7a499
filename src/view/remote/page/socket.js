// The page of a server: one figure at a time, which fills the window, over a WebSocket.
/* global FigureScreen, TabBar, addElement, parseTabs */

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

/** Only the tab on show has a socket, so the others count as unwatched. */
class Page {
    constructor() {
        document.body.style.cssText = `margin: 0; position: fixed; inset: 0; display: flex;
            flex-direction: column`;
        this.bar = new TabBar(document.body, (tab) => this.choose(tab));
        this.stage = addElement(document.body, "div", "stage", "flex: 1 1 0; min-height: 0");
        /** The number of the tab on show. */
        this.shown = new URL(location.href).searchParams.get("view") ?? "1";
        /** The name of the tab that the user chose. If it closes, the page waits for another. */
        this.wanted = "";
        /** Whether a tab has taken the place of the one that was asked for. */
        this.hasMoved = false;
        this.failures = 0;
        this.retry = 0;
        this.figure = this.newFigure();
        this.socket = this.connect();
    }

    newFigure() {
        this.stage.replaceChildren();
        const figure = new FigureScreen(this.stage, (message) => this.socket.send(message), false);
        figure.onTitle = (title) => {
            if (figure === this.figure) {
                document.title = title || "Lightwell";
            }
        };
        document.title = "Lightwell";
        figure.canvas.focus();
        return figure;
    }

    /**
     * Starts with a blank figure, so that no picture shows under another view's tab.
     * @param {string} number
     */
    moveTo(number) {
        this.shown = number;
        const address = new URL(location.href);
        address.searchParams.set("view", number);
        history.replaceState(null, "", address);
        this.figure.isConnected = false;
        this.figure.stop();
        this.figure = this.newFigure();
    }

    /** @param {Tab} tab */
    choose(tab) {
        this.wanted = tab.name;
        if (tab.number === this.shown) {
            this.figure.canvas.focus();
            return;
        }
        this.moveTo(tab.number);
        this.bar.mark(tab.number);
        this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
        this.socket.close();
        clearTimeout(this.retry);
        this.socket = this.connect();
    }

    /** @param {string} message */
    followTabs(message) {
        const { shown, tabs } = parseTabs(message);
        const hasMoved = this.shown !== shown;
        this.hasMoved = this.hasMoved || hasMoved;
        this.bar.list(tabs, tabs.length > 1 || this.hasMoved);
        this.bar.mark(shown);
        if (hasMoved) {
            this.moveTo(shown);
            this.figure.connect();
            this.figure.showConnected();
        }
        const name = tabs.find((tab) => tab.number === shown)?.name ?? "";
        this.wanted = this.wanted || name;
        const namesake = tabs.find((tab) => tab.name === this.wanted);
        if (namesake && name !== this.wanted) {
            this.choose(namesake);
        }
    }

    connect() {
        const address = new URL(location.href.replace(/^http/, "ws").replace(/#.*/, ""));
        address.searchParams.set("tabs", "1");
        const socket = new WebSocket(address);
        socket.binaryType = "arraybuffer";
        // A proxy opens the socket before it knows whether the server will, so only a message
        // shows that the server is there.
        let hasAnswered = false;
        socket.onopen = () => this.figure.connect();
        socket.onmessage = (event) => {
            if (!hasAnswered) {
                [hasAnswered, this.failures] = [true, 0];
                this.figure.showConnected();
            }
            const message = new Uint8Array(event.data);
            const decoder = new TextDecoder();
            if (decoder.decode(message.subarray(0, 5)) === "tabs ") {
                this.followTabs(decoder.decode(message));
            } else {
                this.figure.receive(message);
            }
        };
        socket.onclose = async ({ reason }) => {
            const { figure } = this;
            if (hasAnswered || reason) {
                figure.disconnect(`Disconnected${reason && `: ${reason}`}. Trying again…`);
            } else {
                figure.isConnected = false;
                figure.disconnect(await diagnose());
            }
            // The user may have chosen another tab meanwhile.
            if (socket === this.socket) {
                this.failures += 1;
                this.retry = setTimeout(() => {
                    this.socket = this.connect();
                }, Math.min(250 * this.failures, 2000));
            }
        };
        return socket;
    }
}

new Page();
