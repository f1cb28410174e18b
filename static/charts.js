// Draws each `.plot` from the JSON that its `data-figure` names. Plotly is large, so it is fetched only if there is one.

(() => {
  const plots = document.querySelectorAll(".plot[data-figure]");
  if (!plots.length) return;

  const token = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
  const withColours = (key, value) => (key === "color" && String(value).startsWith("--") ? token(value) : value);

  function axis(own) {
    const lines = { gridcolor: token("--line"), linecolor: token("--line"), zerolinecolor: token("--line-strong") };
    return { ...lines, automargin: true, fixedrange: true, zeroline: false, ...own };
  }

  function draw(plot) {
    const { data, layout } = JSON.parse(document.getElementById(plot.dataset.figure).textContent, withColours);
    const look = {
      ...layout,
      xaxis: axis({ showgrid: false, ...layout.xaxis }),
      yaxis: axis(layout.yaxis),
      font: { family: token("--sans"), size: 12, color: token("--muted") },
      paper_bgcolor: token("--surface"),
      plot_bgcolor: token("--surface"),
      margin: { t: 8, r: 8, b: 8, l: 8 },
      showlegend: true,
      legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom", maxheight: 0.45, font: { color: token("--text") } },
      hovermode: "closest",
      hoverlabel: { bgcolor: token("--surface"), bordercolor: token("--line-strong"), font: { color: token("--text") } },
    };
    return Plotly.react(plot, data, look, { responsive: true, displayModeBar: false });
  }

  async function start(plot) {
    await draw(plot);
    plot.on("plotly_click", ({ points: [point] }) => point.customdata && location.assign(point.customdata));
    plot.on("plotly_hover", ({ points: [point] }) => plot.classList.toggle("opens", Boolean(point.customdata)));
    plot.on("plotly_unhover", () => plot.classList.remove("opens"));
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => draw(plot));
  }

  const script = Object.assign(document.createElement("script"), { src: document.currentScript.dataset.plotly });
  script.addEventListener("load", () => plots.forEach(start));
  document.head.append(script);
})();
