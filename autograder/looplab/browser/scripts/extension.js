// A JupyterLab extension in the form that it loads, which needs no bundler. page.js does the work.

{
  const element = document.getElementById("jupyter-config-data");
  const config = JSON.parse(element.textContent);
  // This tab's kernels reach this page, and no other, by the channel of this name.
  const channel = `looplab-${Math.random()}`;
  const kernel = config.litePluginSettings["@jupyterlite/pyodide-kernel-extension:kernel"];
  kernel.loadPyodideOptions.looplabChannel = channel;
  element.textContent = JSON.stringify(config);

  const plugin = import(new URL("page.js", new URL(kernel.pyodideUrl, location.href))).then((page) =>
    page.prepare(config.looplab, config.baseUrl, channel),
  );
  (window._JUPYTERLAB ??= {}).looplab = {
    init: () => plugin,
    get: () => plugin.then((ready) => () => ready),
  };
}
