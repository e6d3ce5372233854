//! The losses of a run as an SVG picture.

use super::checkpoint::Report;

const LEFT: f32 = 80.0;
const RIGHT: f32 = 700.0;
const TOP: f32 = 40.0;
const BOTTOM: f32 = 370.0;
const TICKS: u8 = 5;

/// The scale of the loss is logarithmic, so that the high first values do not flatten the rest.
pub fn draw(reports: &[Report]) -> String {
    let logarithm = |loss: f32| loss.max(1e-9).ln();
    let heights =
        || reports.iter().flat_map(|report| [report.training_loss, report.held_out_loss]).map(logarithm);
    let low = heights().fold(f32::INFINITY, f32::min) - 0.01;
    let high = heights().fold(low, f32::max) + 0.01;
    let epochs = reports.last().map_or(1.0, |last| last.epoch);
    let x = |share: f32| LEFT + share * (RIGHT - LEFT);
    let y = |share: f32| BOTTOM + share * (TOP - BOTTOM);

    let mut svg = vec![
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 730 420" font-family="sans-serif" font-size="13">"#.into(),
        r#"<title>Loss by epoch</title><rect width="730" height="420" fill="white"/>"#.into(),
        format!(r#"<text x="{}" y="412" text-anchor="middle">epoch</text>"#, x(0.5)),
    ];
    for share in (0..=TICKS).map(|tick| f32::from(tick) / f32::from(TICKS)) {
        let (x, y, epoch, loss) = (x(share), y(share), share * epochs, (low + share * (high - low)).exp());
        svg.push(format!(r#"<path d="M{LEFT} {y}H{RIGHT}M{x} {TOP}V{BOTTOM}" stroke="gainsboro"/>"#));
        svg.push(format!(r#"<text x="{LEFT}" y="{y}" dx="-8" dy="4" text-anchor="end">{loss:.6}</text>"#));
        svg.push(format!(r#"<text x="{x}" y="{BOTTOM}" dy="20" text-anchor="middle">{epoch:.2}</text>"#));
    }
    let mut curve = |name: &str, colour: &str, label_x: f32, loss: fn(&Report) -> f32| {
        let point = |report: &Report| {
            format!(
                "{:.1},{:.1}",
                x(report.epoch / epochs),
                y((logarithm(loss(report)) - low) / (high - low))
            )
        };
        let points = reports.iter().map(point).collect::<Vec<_>>().join(" ");
        let last = reports.last().map_or(0.0, loss);
        svg.push(format!(r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>"#));
        svg.push(format!(r#"<text x="{label_x}" y="24" fill="{colour}">{name} loss {last:.6}</text>"#));
    };
    curve("training", "steelblue", x(0.0), |report| report.training_loss);
    curve("held-out", "chocolate", x(0.4), |report| report.held_out_loss);
    svg.join("\n") + "\n</svg>\n"
}
