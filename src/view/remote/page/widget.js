// A figure in a notebook, over the kernel's own channel.
/* global BAR_HEIGHT, FigureScreen */
/* exported renderWidget */

/**
 * The parts of JupyterLab's kernel connection, and of anywidget's model, that are used here.
 * @typedef {object} Kernel
 * @property {boolean} supportsSubshells
 * @property {string} clientId
 * @property {(content: {}) => {done: Promise<any>}} requestCreateSubshell
 * @property {(content: {}) => void} requestDeleteSubshell
 * @property {(message: {}) => void} sendShellMessage
 *
 * @typedef {object} Model
 * @property {(name: string) => any} get
 * @property {(content: string) => void} send
 * @property {(event: string, listener: (...details: any[]) => void) => void} on
 * @property {(event: string, listener: (...details: any[]) => void) => void} off
 * @property {{kernel?: Kernel}} [widget_manager]
 */

/**
 * A way to the kernel. The usual one is deaf while a cell runs, so where the kernel has subshells,
 * this takes one of its own.
 * @param {Model} model
 * @returns {Promise<{send: (message: string) => void, close: () => void}>}
 */
async function openChannel(model) {
    const kernel = model.widget_manager?.kernel;
    const reply = kernel?.supportsSubshells && await kernel.requestCreateSubshell({}).done;
    const subshell = reply ? reply.content.subshell_id : undefined;
    if (!kernel || !subshell) {
        return { send: (message) => model.send(message), close: () => {} };
    }
    let count = 0;
    return {
        send: (message) => kernel.sendShellMessage({
            channel: "shell",
            header: {
                msg_id: `${subshell}-${count += 1}`,
                msg_type: "comm_msg",
                subshell_id: subshell,
                session: kernel.clientId,
                username: "",
                date: new Date().toISOString(),
                version: "5.4",
            },
            parent_header: {},
            metadata: {},
            buffers: [],
            content: { comm_id: model.get("input_comm"), data: { message } },
        }),
        close: () => kernel.requestDeleteSubshell({ subshell_id: subshell }),
    };
}

/** @param {{model: Model, el: HTMLElement}} widget */
async function renderWidget({ model, el }) {
    const channel = await openChannel(model);
    const [width, height] = model.get("size");
    const frame = el.appendChild(document.createElement("div"));
    frame.style.cssText = `width: ${width}px; height: ${height + BAR_HEIGHT}px; max-width: 100%;
        resize: both; overflow: hidden`;
    const figure = new FigureScreen(frame, channel.send, true);

    /** @param {DataView} view */
    const receive = (view) => {
        figure.receive(new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
    };
    /** @type {Record<string, (...details: any[]) => void>} */
    const listeners = {
        "msg:custom": (_content, buffers) => receive(buffers[0]),
        "change:still": () => receive(model.get("still")),
        "change:is_open": () => figure.disconnect("Closed"),
    };
    Object.entries(listeners).forEach(([event, listener]) => model.on(event, listener));
    receive(model.get("still"));
    if (model.get("is_open")) {
        figure.connect();
        figure.showConnected();
    } else {
        figure.disconnect("Closed");
    }
    return () => {
        Object.entries(listeners).forEach(([event, listener]) => model.off(event, listener));
        figure.stop();
        channel.close();
    };
}
