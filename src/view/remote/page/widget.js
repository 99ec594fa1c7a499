// A figure in a notebook, over the kernel's own channel.
/* global FigureScreen */
/* exported renderWidget */

/**
 * The part of anywidget's model that is used here.
 * @typedef {object} Model
 * @property {(name: string) => any} get
 * @property {(content: string) => void} send
 * @property {(event: string, listener: (...details: any[]) => void) => void} on
 * @property {(event: string, listener: (...details: any[]) => void) => void} off
 */

/** @param {{model: Model, el: HTMLElement}} widget */
function renderWidget({ model, el }) {
    const barHeight = 32;
    const [width, height] = model.get("size");
    const frame = el.appendChild(document.createElement("div"));
    frame.style.cssText = `width: ${width}px; height: ${height + barHeight}px; max-width: 100%;
        resize: both; overflow: hidden`;
    const figure = new FigureScreen(frame, (message) => model.send(message), true);

    /** @type {(content: unknown, buffers: DataView[]) => void} */
    const onMessage = (_content, [view]) => {
        figure.receive(new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
    };
    const onState = () => (model.get("is_open") ? figure.connect() : figure.disconnect("Closed"));
    model.on("msg:custom", onMessage);
    model.on("change:is_open", onState);
    onState();
    return () => {
        model.off("msg:custom", onMessage);
        model.off("change:is_open", onState);
        figure.stop();
    };
}
