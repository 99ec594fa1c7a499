// The figure and its status bar, whatever carries the messages.
/* global Input */
/* exported FigureScreen */

// As in protocol.hpp.
const LONGEST_SIDE = 8192;
const MOST_PIXELS = 2 ** 24;
const MOST_ROOM = 2;

const BAR_HEIGHT = 32;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {HTMLElement} parent
 * @param {Tag} tag
 * @param {string} name
 * @param {string} style
 */
function addElement(parent, tag, name, style) {
    const element = parent.appendChild(document.createElement(tag));
    element.className = `lightwell-${name}`;
    element.style.cssText = style;
    return element;
}

class FigureScreen {
    /**
     * @param {HTMLElement} parent It gives the size.
     * @param {(message: string) => void} transmit
     * @param {boolean} isInNotebook
     */
    constructor(parent, transmit, isInNotebook) {
        this.transmit = transmit;
        this.isConnected = false;
        this.isInView = true;
        /** How many pictures we have room for, and have not asked for. */
        this.room = 0;
        this.title = "";
        /** @type {(title: string) => void} */
        this.onTitle = () => {};
        /** @type {number[]} */
        this.frameTimes = [];
        /** The share of the job's time that watching takes. */
        this.cost = 0;
        this.decoding = Promise.resolve();
        /** @type {ArrayBuffer[]} The first bytes of a large picture. */
        this.parts = [];

        const root = addElement(parent, "div", "figure", `display: flex; flex-direction: column;
            width: 100%; height: 100%; background: #16181d; color: #d7dae0;
            font: 13px system-ui, sans-serif`);
        // JupyterLab leaves the keys and the right button to an element that says so.
        root.dataset.lmSuppressShortcuts = "true";
        root.dataset.jpSuppressContextMenu = "true";
        this.canvas = addElement(root, "canvas", "picture", `flex: 1 1 0; min-height: 0;
            width: 100%; object-fit: contain; touch-action: none; outline: none;
            cursor: crosshair`);
        this.canvas.tabIndex = 0;
        this.canvas.setAttribute("role", "img");
        const bar = addElement(root, "div", "bar", `flex: none; display: flex; align-items: center;
            gap: 6px; height: ${BAR_HEIGHT}px; padding: 0 14px 0 10px; white-space: nowrap;
            overflow: hidden`);
        this.lamp = addElement(bar, "span", "lamp", `flex: 0 0 9px; height: 9px;
            border-radius: 50%`);
        this.status = addElement(bar, "span", "status", `overflow: hidden;
            text-overflow: ellipsis`);
        this.status.setAttribute("role", "status");
        this.rate = addElement(bar, "span", "rate", `flex: 1; overflow: hidden;
            color: #9aa1ad; font-variant-numeric: tabular-nums`);
        this.input = new Input(this.canvas, (message) => this.send(message), isInNotebook);
        /** They need the program, and without it give their room to the reason. */
        this.controls = [
            this.addButton(bar, "Pause", () => this.input.tapKey("space")),
            this.addButton(bar, "Reset", () => this.input.tapKey("home")),
        ];
        this.addButton(bar, "Save PNG", () => this.save());
        this.controls.push(this.addButton(bar, "Help", () => this.input.tapKey("h")));
        this.disconnect("Connecting…");
        this.stop = this.watch();
    }

    /**
     * @param {HTMLElement} bar
     * @param {string} label
     * @param {() => void} action
     */
    addButton(bar, label, action) {
        const button = addElement(bar, "button", "button", `font: inherit; color: inherit;
            background: #2b2f38; border: 0; border-radius: 4px; padding: 4px 7px;
            cursor: pointer`);
        button.textContent = label;
        button.addEventListener("click", () => {
            action();
            this.canvas.focus({ preventScroll: true });
        });
        return button;
    }

    /** Follows the size, and whether anyone can see the figure. Returns how to stop. */
    watch() {
        const resizes = new ResizeObserver(() => this.sendSize());
        resizes.observe(this.canvas);
        const sightings = new IntersectionObserver((entries) => {
            this.isInView = entries[entries.length - 1].isIntersecting;
            this.askForPictures();
        });
        sightings.observe(this.canvas);
        const onVisibility = () => {
            this.sendSize();
            this.askForPictures();
        };
        document.addEventListener("visibilitychange", onVisibility);
        // All pages share one picture, and the one in use gives it its size.
        this.canvas.addEventListener("focus", () => this.sendSize());
        let density = devicePixelRatio;
        const timer = setInterval(() => {
            this.showRate();
            if (density !== devicePixelRatio) {
                density = devicePixelRatio;
                this.sendSize();
            }
        }, 250);
        return () => {
            resizes.disconnect();
            sightings.disconnect();
            document.removeEventListener("visibilitychange", onVisibility);
            clearInterval(timer);
        };
    }

    /** @param {string} message */
    send(message) {
        if (this.isConnected) {
            this.transmit(message);
        }
    }

    sendSize() {
        const { width, height } = this.canvas.getBoundingClientRect();
        // A tab that reconnects in the background must not take the size from the one in use.
        if (width < 1 || height < 1 || document.hidden) {
            return;
        }
        const largest = Math.min(8, (LONGEST_SIDE - 1) / Math.max(width, height),
            Math.sqrt((MOST_PIXELS - LONGEST_SIDE * 2) / (width * height)));
        const scale = Math.min(devicePixelRatio, largest);
        const sides = [width, height].map((side) => Math.max(1, Math.round(side * scale)));
        this.send(`size ${sides.join(" ")} ${Math.max(scale, 0.25).toFixed(4)}`);
    }

    /** A page that nobody can see asks for nothing, and so costs the program nothing. */
    askForPictures() {
        for (; this.room > 0 && this.isInView && !document.hidden; this.room -= 1) {
            this.send("ready");
        }
    }

    connect() {
        this.isConnected = true;
        this.room = MOST_ROOM;
        this.cost = 0;
        this.parts = [];
        this.send("report");
        this.sendSize();
        this.askForPictures();
    }

    showConnected() {
        this.showStatus("Connected", "#3fb950");
    }

    /** @param {string} reason */
    disconnect(reason) {
        this.isConnected = false;
        this.showStatus(reason, "#f0883e");
    }

    /**
     * @param {string} text
     * @param {string} color
     */
    showStatus(text, color) {
        this.status.textContent = this.status.title = text;
        this.lamp.style.background = color;
        for (const button of this.controls) {
            button.style.display = this.isConnected ? "" : "none";
        }
        this.showRate();
    }

    showRate() {
        const start = performance.now() - 1000;
        this.frameTimes = this.frameTimes.filter((time) => time > start);
        const rest = this.canvas.dataset.kind === "png" ? " · lossless" : "";
        const cost = this.cost > 0 ? ` · costs the job ${(100 * this.cost).toFixed(1)}%` : "";
        const rate = `${this.frameTimes.length} fps${rest}${cost}`;
        this.rate.textContent = this.isConnected ? rate : "";
    }

    /** @param {Uint8Array} message */
    receive(message) {
        const end = message.indexOf(10);
        const [kind, , ...words] = new TextDecoder().decode(message.subarray(0, end)).split(" ");
        if (kind === "part") {
            this.parts.push(message.slice(end + 1).buffer);
            return;
        }
        if (kind === "status") {
            const trouble = words.slice(1).join(" ");
            this.cost = Number(words[0]);
            this.showStatus(trouble || "Connected", trouble ? "#f0883e" : "#3fb950");
            return;
        }
        const type = kind === "jpeg" ? "image/jpeg" : "image/png";
        const picture = new Blob([...this.parts.splice(0), message.slice(end + 1)], { type });
        if (kind === "file") {
            this.download(picture);
            return;
        }
        // Decoded side by side, and shown in order.
        const bitmap = createImageBitmap(picture, { colorSpaceConversion: "none" });
        this.decoding = this.decoding
            .then(async () => this.show(await bitmap, kind, words.join(" ")))
            .catch(console.error)
            .then(() => {
                this.room = Math.min(this.room + 1, MOST_ROOM);
                this.askForPictures();
            });
    }

    /**
     * @param {ImageBitmap} bitmap
     * @param {string} kind
     * @param {string} title
     */
    show(bitmap, kind, title) {
        const { canvas } = this;
        if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) {
            canvas.width = bitmap.width;
            canvas.height = bitmap.height;
        }
        canvas.getContext("2d", { alpha: false })?.drawImage(bitmap, 0, 0);
        bitmap.close();
        canvas.dataset.kind = kind;
        if (kind === "jpeg") {
            this.frameTimes.push(performance.now());
        }
        if (title !== this.title) {
            this.title = title;
            canvas.setAttribute("aria-label", title);
            this.onTitle(title);
        }
    }

    /** The program draws a lossless picture with no marks on it; without it, this one will do. */
    save() {
        if (this.isConnected) {
            this.send("save");
        } else {
            this.canvas.toBlob((picture) => picture && this.download(picture));
        }
    }

    /** @param {Blob} picture */
    download(picture) {
        const now = new Date();
        const local = new Date(now.getTime() - now.getTimezoneOffset() * 60000);
        const stamp = local.toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
        const link = document.createElement("a");
        link.href = URL.createObjectURL(picture);
        link.download = `lightwell-${stamp}.png`;
        link.click();
        setTimeout(() => URL.revokeObjectURL(link.href), 60000);
    }
}
