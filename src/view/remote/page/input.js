// Turns the mouse, fingers and keys into the messages of protocol.hpp.
/* exported Input */

/** @typedef {{clientX: number, clientY: number}} Place */

/** @type {Record<string, string>} */
const KEY_NAMES = {
    " ": "space",
    ArrowLeft: "left",
    ArrowRight: "right",
    ArrowUp: "up",
    ArrowDown: "down",
};

// A window names a key by what it gives without Shift.
/** @type {Record<string, string>} */
const UNSHIFTED = {
    Backquote: "`",
    Minus: "-",
    Equal: "=",
    BracketLeft: "[",
    BracketRight: "]",
    Backslash: "\\",
    Semicolon: ";",
    Quote: "'",
    Comma: ",",
    Period: ".",
    Slash: "/",
};

const LEFT_BUTTON = 1;
const MIDDLE_BUTTON = 3;

/** @type {(value: number, limit: number) => number} */
const within = (value, limit) => Math.max(-limit, Math.min(limit, value));

/**
 * The name that a window gives the key; empty for one that it would not report.
 * @param {KeyboardEvent} event
 */
function keyName({ key, code, shiftKey }) {
    if (key in KEY_NAMES) {
        return KEY_NAMES[key];
    }
    if (/^(Escape|Enter|Tab|Backspace|Delete|Home|End|PageUp|PageDown|F[1-9]|F1[0-2])$/.test(key)) {
        return key.toLowerCase();
    }
    if ([...key].length !== 1) {
        return "";
    }
    if (key >= "\u0100" && code.startsWith("Key")) {
        return code.slice(3).toLowerCase();
    }
    if (shiftKey && key.toLowerCase() === key.toUpperCase()) {
        return code.startsWith("Digit") ? code.slice(5) : UNSHIFTED[code] ?? key;
    }
    return key.toLowerCase();
}

class Input {
    /**
     * @param {HTMLCanvasElement} canvas
     * @param {(message: string) => void} send
     * @param {boolean} sharesWheel Whether the wheel scrolls the page until the figure is clicked.
     */
    constructor(canvas, send, sharesWheel) {
        this.canvas = canvas;
        this.send = send;
        this.modifiers = 0;
        this.buttons = 0;
        /** @type {Place | null} */
        this.pointer = null;
        /** @type {Map<number, Place>} */
        this.fingers = new Map();
        /** @type {Map<string, string>} The name that each key was pressed under, by its code. */
        this.keys = new Map();
        /** The button that the fingers stand for, and where they were last. */
        this.touch = { button: 0, mayTap: false, spread: 0, clientX: 0, clientY: 0 };

        const types = /** @type {const} */ (["down", "move", "up", "cancel"]);
        for (const type of types) {
            canvas.addEventListener(`pointer${type}`, (event) => this.onPointer(event));
        }
        canvas.addEventListener("pointerleave", (event) => {
            if (event.pointerType !== "touch") {
                this.pointer = null;
                this.tell("move", 0, null);
            }
        });
        canvas.addEventListener("contextmenu", (event) => {
            event.preventDefault();
            event.stopPropagation();
        });
        canvas.addEventListener("keydown", (event) => this.onKey(event));
        canvas.addEventListener("keyup", (event) => {
            this.readModifiers(event);
            this.releaseKey(event.code);
        });
        // Their releases will go elsewhere.
        canvas.addEventListener("blur", () => {
            this.keys.forEach((_, code) => this.releaseKey(code));
        });
        canvas.addEventListener("wheel", (event) => {
            if (!sharesWheel || canvas.matches(":focus")) {
                this.onWheel(event);
            }
        }, { passive: false });
    }

    /** @param {MouseEvent | KeyboardEvent} event */
    readModifiers(event) {
        const { shiftKey, ctrlKey, altKey } = event;
        this.modifiers = (shiftKey ? 1 : 0) + (ctrlKey ? 2 : 0) + (altKey ? 4 : 0);
    }

    /**
     * @param {string} verb
     * @param {string | number} detail
     * @param {Place | null} place
     */
    tell(verb, detail, place) {
        const words = [verb, detail, this.modifiers];
        if (place) {
            // The picture is centred in the canvas, and may have another page's shape.
            const box = this.canvas.getBoundingClientRect();
            const { width, height } = this.canvas;
            const zoom = Math.min(box.width / width, box.height / height) || 1;
            const x = 0.5 + (place.clientX - box.left - box.width / 2) / (width * zoom);
            const y = 0.5 + (place.clientY - box.top - box.height / 2) / (height * zoom);
            // Nudged, so that rounding cannot put the edge of a pixel into the one before it.
            words.push(within(x + 1e-9, 99).toFixed(10), within(y + 1e-9, 99).toFixed(10));
        }
        this.send(words.join(" "));
    }

    /** @param {PointerEvent} event */
    onPointer(event) {
        this.readModifiers(event);
        if (event.type === "pointerdown") {
            event.preventDefault();
            this.canvas.focus({ preventScroll: true });
            this.canvas.setPointerCapture(event.pointerId);
        }
        if (event.pointerType === "touch") {
            this.onFinger(event);
            return;
        }
        const isCancelled = event.type === "pointercancel";
        this.pointer = isCancelled ? this.pointer : event;
        // A second button comes as a move, and so does one that was pressed outside the figure.
        const isOurs = event.type === "pointerdown" || this.buttons !== 0;
        const buttons = isOurs && !isCancelled ? event.buttons & 7 : 0;
        if (buttons === this.buttons) {
            this.tell("move", 0, this.pointer);
        }
        [1, 2, 4].forEach((bit, index) => {
            if ((buttons ^ this.buttons) & bit) {
                this.tell(buttons & bit ? "press" : "release", index + 1, this.pointer ?? event);
            }
        });
        this.buttons = buttons;
    }

    /**
     * One finger is the left button. It is pressed only once it moves or lifts, as it may be the
     * start of a pinch. Two fingers drag with the middle button, and turn the wheel.
     * @param {PointerEvent} event
     */
    onFinger(event) {
        const before = this.touch;
        const count = this.fingers.size;
        if (event.type === "pointerup" || event.type === "pointercancel") {
            this.fingers.delete(event.pointerId);
        } else {
            this.fingers.set(event.pointerId, event);
        }
        const [first = event, second = first] = this.fingers.values();
        const now = {
            button: before.button,
            mayTap: count === 0,
            spread: Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY),
            clientX: (first.clientX + second.clientX) / 2,
            clientY: (first.clientY + second.clientY) / 2,
        };
        if (this.fingers.size !== count) {
            if (before.mayTap && event.type === "pointerup") {
                this.tell("press", before.button = LEFT_BUTTON, before);
            }
            if (before.button) {
                this.tell("release", before.button, before);
            }
            this.touch = { ...now, button: 0 };
            return;
        }
        if (!before.button) {
            const moved = Math.hypot(now.clientX - before.clientX, now.clientY - before.clientY);
            if (count === 1 && moved < 6) {
                return;
            }
            now.button = before.mayTap ? LEFT_BUTTON : MIDDLE_BUTTON;
            this.tell("press", now.button, before);
        }
        this.tell("move", 0, now);
        if (before.spread > 0 && now.spread > 0) {
            const stepsToDouble = 4;
            const steps = stepsToDouble * Math.log2(now.spread / before.spread);
            this.tell("scroll", within(steps, 32).toFixed(4), now);
        }
        this.touch = now;
    }

    /** @param {WheelEvent} event */
    onWheel(event) {
        event.preventDefault();
        this.readModifiers(event);
        // In pixels, lines or pages. A pinch on a touchpad comes as small turns with Control.
        const isPinch = event.ctrlKey && Math.abs(event.deltaY) < 50;
        const notch = [isPinch ? 17 : 100, 3, 1][event.deltaMode];
        this.tell("scroll", within(-event.deltaY / notch, 32).toFixed(4), event);
    }

    /** @param {KeyboardEvent} event */
    onKey(event) {
        const name = keyName(event);
        if (!name || event.metaKey || (event.ctrlKey && name === "r")) {
            return;
        }
        // The browser keeps its shortcuts, and Tab still leaves the figure.
        if (!event.ctrlKey && !event.altKey && !/^(tab|f\d+)$/.test(name)) {
            event.preventDefault();
            event.stopPropagation();
        }
        if (!event.repeat) {
            this.readModifiers(event);
            this.keys.set(event.code, name);
            this.tell("key", name, this.pointer);
        }
    }

    /** @param {string} code */
    releaseKey(code) {
        const name = this.keys.get(code);
        if (name) {
            this.keys.delete(code);
            this.tell("keyup", name, this.pointer);
        }
    }

    /**
     * For a button that stands for a key.
     * @param {string} name
     */
    tapKey(name) {
        this.send(`key ${name} 0`);
        this.send(`keyup ${name} 0`);
    }
}
