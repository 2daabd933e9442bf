export const TAU = 2 * Math.PI;
export const DEGREE = TAU / 360;

export const fontOf = (size: number) => `600 ${size}px system-ui, sans-serif`;

/** The drawing primitives, on a 2D canvas. */
export class Pen {
  constructor(readonly context: CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D) {}

  box(color: string, x: number, y: number, width: number, height: number, radius = 0): void {
    if (radius > 0) return this.fill(color, (path) => path.roundRect(x, y, width, height, radius));
    this.context.fillStyle = color;
    this.context.fillRect(x, y, width, height);
  }

  oval(color: string, x: number, y: number, radiusX: number, radiusY = radiusX): void {
    this.fill(color, (path) => path.ellipse(x, y, Math.max(0, radiusX), Math.max(0, radiusY), 0, 0, TAU));
  }

  polygon(color: string, ...points: number[]): void {
    this.fill(color, (path) => trace(path, points));
  }

  line(color: string, width: number, ...points: number[]): void {
    this.stroke(color, width, (path) => trace(path, points));
  }

  arc(color: string, width: number, x: number, y: number, radius: number, from = 0, to = TAU): void {
    this.stroke(color, width, (path) => path.arc(x, y, Math.max(0, radius), from, to));
  }

  text(color: string, size: number, text: string, x: number, y: number, maxWidth?: number): void {
    const { context } = this;
    Object.assign(context, { font: fontOf(size), textAlign: "center", fillStyle: color });
    Object.assign(context, { strokeStyle: "#0c1120b0", lineWidth: 3, lineJoin: "round" });
    context.strokeText(text, x, y, maxWidth);
    context.fillText(text, x, y, maxWidth);
  }

  /** Whatever `draw` changes of the transform or the opacity is undone afterwards. */
  withSavedState(draw: (context: Pen["context"]) => void): void {
    this.context.save();
    draw(this.context);
    this.context.restore();
  }

  private fill(color: string, shape: (path: CanvasPath) => void): void {
    this.context.fillStyle = color;
    this.context.beginPath();
    shape(this.context);
    this.context.fill();
  }

  private stroke(color: string, width: number, shape: (path: CanvasPath) => void): void {
    Object.assign(this.context, { strokeStyle: color, lineWidth: width, lineCap: "round" });
    this.context.beginPath();
    shape(this.context);
    this.context.stroke();
  }
}

function trace(path: CanvasPath, points: number[]): void {
  for (let i = 0; i < points.length; i += 2) path.lineTo(points[i], points[i + 1]);
}
