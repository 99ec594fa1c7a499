// The row of tabs above the figure.
/* global addElement */
/* exported TabBar, parseTabs */

/** @typedef {{number: string, name: string}} Tab */

/**
 * Reads the message "tabs" of protocol.hpp.
 * @param {string} message
 */
function parseTabs(message) {
    const [header, ...lines] = message.split("\n");
    const tabs = lines.map((line) => {
        const gap = line.indexOf(" ");
        return { number: line.slice(0, gap), name: line.slice(gap + 1) };
    });
    return { shown: header.split(" ")[1], tabs };
}

class TabBar {
    /**
     * @param {HTMLElement} parent
     * @param {(tab: Tab) => void} onChoice
     */
    constructor(parent, onChoice) {
        this.onChoice = onChoice;
        /** @type {Map<string, HTMLButtonElement>} By the tab's number. */
        this.buttons = new Map();
        this.shown = "";
        this.row = addElement(parent, "div", "tabs", `flex: none; display: none; gap: 2px;
            padding: 4px 6px 0; overflow-x: auto; scrollbar-width: thin; background: #16181d;
            color-scheme: dark; font: 13px system-ui, sans-serif`);
        this.row.setAttribute("role", "tablist");
        this.row.setAttribute("aria-label", "Views");
        this.row.addEventListener("keydown", (event) => this.onKey(event));
    }

    /**
     * @param {Tab[]} tabs
     * @param {boolean} isNeeded
     */
    list(tabs, isNeeded) {
        // A button that stays is left in place, with its focus and any click that is under way.
        for (const [number, button] of this.buttons) {
            if (!tabs.some((tab) => tab.number === number && tab.name === button.title)) {
                button.remove();
                this.buttons.delete(number);
            }
        }
        tabs.forEach((tab, index) => {
            const button = this.buttons.get(tab.number) ?? this.addButton(tab);
            if (this.row.children[index] !== button) {
                this.row.insertBefore(button, this.row.children[index]);
            }
        });
        this.row.style.display = isNeeded ? "flex" : "none";
    }

    /** @param {Tab} tab */
    addButton(tab) {
        const button = addElement(this.row, "button", "tab", `flex: 0 0 auto; max-width: 220px;
            height: 28px; padding: 0 14px; border: 0; border-radius: 5px 5px 0 0; font: inherit;
            white-space: nowrap; overflow: hidden; text-overflow: ellipsis; cursor: pointer;
            outline-offset: -2px`);
        button.setAttribute("role", "tab");
        button.textContent = button.title = tab.name;
        button.addEventListener("click", () => this.onChoice(tab));
        this.buttons.set(tab.number, button);
        return button;
    }

    /** @param {string} shown */
    mark(shown) {
        for (const [number, button] of this.buttons) {
            const isShown = number === shown;
            button.setAttribute("aria-selected", String(isShown));
            button.tabIndex = isShown ? 0 : -1;
            button.style.background = isShown ? "#3a404c" : "#20232a";
            button.style.color = isShown ? "#ffffff" : "#9aa1ad";
            button.style.boxShadow = isShown ? "inset 0 -2px #58a6ff" : "";
        }
        if (shown !== this.shown) {
            this.shown = shown;
            this.buttons.get(shown)?.scrollIntoView({ block: "nearest", inline: "nearest" });
        }
    }

    /**
     * The arrows move the focus along the row. Enter or Space then opens that tab.
     * @param {KeyboardEvent} event
     */
    onKey({ key, target }) {
        const { previousElementSibling, nextElementSibling } = /** @type {Element} */ (target);
        const next = { ArrowLeft: previousElementSibling, ArrowRight: nextElementSibling }[key];
        if (next instanceof HTMLElement) {
            next.focus();
        }
    }
}
