// A worker that makes JPEGs, and keeps time: a hidden tab's own timers tick only once a second.

let canvas = null;

async function encode({ picture, width, height, quality }) {
  if (canvas?.width !== width || canvas?.height !== height)
    canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d", { alpha: false }).drawImage(picture, 0, 0, width, height);
  picture.close();
  // Chromium frees a blob only when it collects garbage, which a blob never makes it do. Bytes do,
  // if they are copied to the page and not transferred.
  return (await canvas.convertToBlob({ type: "image/jpeg", quality })).arrayBuffer();
}

onmessage = async ({ data, ports: [port] }) => {
  if (data.picture) port.postMessage(await encode(data).catch(() => null));
  else setTimeout(() => port.postMessage(null), data.milliseconds);
};
