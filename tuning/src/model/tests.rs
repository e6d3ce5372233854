use ferz::internals::{Board, Change, Difference, FEATURES_PER_BUCKET, Weights};

use rand::RngExt;

use super::*;
use crate::{random, record::Record};

const LOSS: Loss = Loss { exponent: 2.5, steepness: 1.5, tail_weight: 0.4 };

fn shape(king_buckets: usize) -> Shape {
    let king_buckets = std::array::from_fn(|square| (square / 2 % king_buckets) as u8);
    Shape { width: 64, threat_width: 32, mirrored: true, king_buckets, output_buckets: 3 }
}

/// Among all parameters, the first row of the output biases, of the threats and of the heads.
fn first_rows(shape: &Shape) -> [usize; 3] {
    let biases = shape.width / LANES * Layout::new(shape).rows();
    [biases, biases + OUTPUTS, biases + OUTPUTS + shape.threat_width / LANES * THREAT_ROWS]
}

/// The gradient of each parameter, in the order of [`Model::parameters`], and the loss.
fn gradient(model: &mut Model, batch: &Batch) -> (Vec<f32>, f32) {
    let LateGradients { mean_loss, heads, biases, upstream } =
        model.late_gradients(batch, LOSS, Rounding::Stochastic);
    let (mut rows, mut threats, mut deltas) = (Vec::new(), Vec::new(), Vec::new());
    for strip in &model.strips {
        with_isa!(model.level, |isa| {
            let (gradient, delta_scale) = strip.backward(isa, batch, &upstream, &mut deltas);
            rows.extend(gradient);
            let of_threat =
                |input| batch.threats.sum_deltas(isa, input, &deltas).unwrap_or(Row::ZERO) * delta_scale;
            threats.extend((0..THREAT_ROWS).filter(|_| strip.threats.is_some()).map(of_threat));
        });
    }
    let rows = [&rows[..], &biases, &threats, bytemuck::cast_slice(&heads)].concat();
    (bytemuck::cast_slice(&rows).to_vec(), mean_loss)
}

/// Its weights all differ, lie on the grid of the rounding, and drive some neurons past each clip.
fn varied_model(shape: Shape) -> Model {
    let (layout, mut rng) = (Layout::new(&shape), random::stream(1, 0));
    let mut parameters = vec![Parameter::zeroed(); Model::parameter_count(&shape)];
    let [biases, _, heads] = first_rows(&shape);
    for (index, parameter) in parameters.iter_mut().enumerate() {
        let (spread, one) = match index {
            _ if index >= heads => (100, ONE),
            _ if index >= biases => (20, ONE),
            _ if layout.outputs.contains(&(index % layout.rows())) => (100, MAX_OUTPUT_SCALE),
            _ => (45, ONE),
        };
        parameter.weights.0.fill_with(|| rng.random_range(-spread..=spread) as f32 / one);
    }
    Model::from_parameters(shape, &parameters)
}

fn samples(every: usize) -> Vec<Sample> {
    let mut rng = random::stream(2, 0);
    let sample = |position| Sample::new(Record::new(position, 0, 0.5, 0).board(), rng.random());
    random::positions().iter().step_by(every).map(sample).collect()
}

/// The definition of the loss, in plain floats, from the weights in the order of [`Model::parameters`].
fn plain_loss(shape: &Shape, weights: &[f64], samples: &[Sample]) -> f64 {
    let (layout, [biases, threats, heads]) = (Layout::new(shape), first_rows(shape));
    let weight =
        |row: usize, unit: usize| weights[(unit / LANES * layout.rows() + row) * LANES + unit % LANES];
    let loss = |sample: &Sample| {
        let bucket = shape.output_bucket(sample.board.piece_count());
        let mut outputs: [_; OUTPUTS] =
            std::array::from_fn(|output| weights[(biases + output) * LANES + bucket]);
        for color in ferz::chess::Color::ALL {
            let view = shape.view(color, sample.board.king(color));
            let mut rows = vec![layout.bias];
            for feature in sample.board.pieces().map(|(square, piece)| view.feature(piece, square)) {
                rows.push(feature);
                rows.extend(layout.factoriser.clone().nth(feature % FEATURES_PER_BUCKET));
            }
            let (board, mut change) = (Board::new(sample.board.pieces()), Change::default());
            let difference = Difference::new(&board, &Board::EMPTY);
            with_isa!(CpuLevel::best(), |isa| change.find_threats(isa, [view], &difference, |_| {}));
            let Change([inputs, _]) = &change;
            for unit in 0..shape.width {
                let mut sum: f64 = rows.iter().map(|&row| weight(row, unit)).sum();
                for &[input] in inputs.threats.iter().filter(|_| unit < shape.threat_width) {
                    let row = threats + unit / LANES * THREAT_ROWS + usize::from(input);
                    sum += weights[row * LANES + unit % LANES];
                }
                // A sum right on the upper clip has no gradient; this puts it just past.
                let activation = (sum + 1e-5).clamp(0.0, 1.0).powi(2);
                for (output, total) in outputs.iter_mut().enumerate() {
                    *total +=
                        activation * weight(layout.output(output).start + 2 * bucket + color.index(), unit);
                }
            }
        }
        let head =
            |row: usize, neuron: usize| weights[(heads + bucket * (OUTPUTS + 2) + row) * LANES + neuron];
        let mut score = outputs[0];
        for neuron in 0..LANES {
            let sum: f64 = (0..OUTPUTS).map(|output| outputs[output] * head(output, neuron)).sum();
            score += (sum + head(OUTPUTS, neuron)).clamp(0.0, 1.0) * head(OUTPUTS + 1, neuron);
        }
        let [steep, tail] = [LOSS.steepness.into(), 0.25].map(|by: f64| 1.0 / (1.0 + (-score * by).exp()));
        let expected = steep + f64::from(LOSS.tail_weight) * (tail - steep);
        (expected - f64::from(sample.target())).abs().powf(LOSS.exponent.into())
    };
    samples.iter().map(loss).sum::<f64>() / samples.len() as f64
}

#[test]
fn gradients_match_finite_differences() {
    for shape in [shape(1), shape(3)] {
        let (mut model, samples, layout) = (varied_model(shape), samples(60), Layout::new(&shape));
        let batch = Batch::new(&shape, &samples);
        let (gradient, loss) = gradient(&mut model, &batch);
        let mut weights: Vec<_> =
            model.parameters().flatten().flat_map(|row| row.weights.0).map(f64::from).collect();
        assert!((plain_loss(&shape, &weights, &samples) / f64::from(loss) - 1.0).abs() < 1e-3);

        let mut rng = random::stream(3, 0);
        let Layout { features, factoriser, bias, outputs, .. } = layout.clone();
        let in_strips = |rows: std::ops::Range<usize>| {
            let strips = (0..shape.width / LANES).map(|strip| strip * layout.rows());
            strips
                .flat_map(|first| (first + rows.start) * LANES..(first + rows.end) * LANES)
                .collect::<Vec<_>>()
        };
        let mut kinds = [features, factoriser, bias..bias + 1, outputs].map(in_strips).to_vec();
        let [biases, threats, heads] = first_rows(&shape).map(|row| row * LANES);
        kinds.push((biases..threats).filter(|index| index % LANES < shape.output_buckets).collect());
        kinds.push((heads..weights.len()).collect());
        // Most threats are in no sample.
        let (used, unused) = (threats..heads).partition::<Vec<_>, _>(|&index| gradient[index] != 0.0);
        assert!(used.len() > 10_000);
        kinds.push([&used[..], &unused.into_iter().step_by(50).collect::<Vec<_>>()].concat());
        for (kind, indices) in kinds.iter().enumerate().filter(|(_, indices)| !indices.is_empty()) {
            let (mut squared_errors, mut squared_derivatives) = (0.0, 0.0);
            for _ in 0..60 {
                const NUDGE: f64 = 1e-6;
                let index = indices[rng.random_range(0..indices.len())];
                let [above, below, _] = [NUDGE, -2.0 * NUDGE, NUDGE].map(|change| {
                    weights[index] += change;
                    plain_loss(&shape, &weights, &samples)
                });
                let derivative = (above - below) / (2.0 * NUDGE);
                squared_errors += (f64::from(gradient[index]) - derivative).powi(2);
                squared_derivatives += derivative.powi(2);
            }
            let relative_error = (squared_errors / squared_derivatives).sqrt();
            assert!(relative_error < 0.005, "weights of kind {kind} are {relative_error} off");
        }
    }
}

#[test]
fn a_large_batch_has_the_mean_gradient_of_its_parts() {
    let (shape, samples) = (shape(1), samples(1).repeat(2));
    let gradient = |samples: &[Sample]| {
        let batch = Batch::new(&shape, samples);
        (batch.sections.len(), gradient(&mut varied_model(shape), &batch).0)
    };
    let (sections, mut rest) = gradient(&samples);
    assert!(sections > 2);
    let norm = |values: &[f32]| values.iter().map(|value| value * value).sum::<f32>().sqrt();
    let whole = norm(&rest);
    for part in samples.chunks(500) {
        let share = part.len() as f32 / samples.len() as f32;
        rest.iter_mut().zip(gradient(part).1).for_each(|(rest, own)| *rest -= own * share);
    }
    assert!(norm(&rest) < 0.005 * whole, "{} of {whole}", norm(&rest));
}

#[test]
fn every_cpu_level_learns_the_same_bits() {
    let batch = Batch::new(&shape(3), &samples(10));
    let train = |level| {
        let mut model = Model { level, ..varied_model(shape(3)) };
        let losses: Vec<_> = (1..=10)
            .map(|step| model.train_step(&batch, LOSS, Step::new(step, 0.003, 0.01), Rounding::Stochastic))
            .collect();
        assert!(losses[9] < losses[0] / 2.0, "{losses:?}");
        model.parameters().flatten().copied().collect::<Vec<_>>()
    };
    let best = train(CpuLevel::best());
    assert!(CpuLevel::available().all(|level| train(level) == best));
}

#[test]
fn a_network_comes_back_from_a_model_unchanged() {
    let with_scale = |output_scale| {
        let mut weights = Weights { output_scale, ..varied_model(shape(3)).to_weights() };
        weights.output_weights[7] = -MAX_OUTPUT_WEIGHT;
        weights
    };
    for weights in [64, 100, 255, 256].map(with_scale) {
        let back = Model::from_weights(&weights).to_weights();
        let biases = back.output_biases.iter().zip(&weights.output_biases);
        assert!(biases.clone().all(|(a, b)| (a - b).abs() <= 1));
        assert!(Weights { output_biases: weights.output_biases.clone(), ..back } == weights);
    }
}

#[test]
fn a_widened_model_evaluates_as_before_until_its_new_neurons_learn() {
    let (mut narrow, samples, rng) = (varied_model(shape(3)), samples(10), &mut random::stream(4, 0));
    let before = narrow.evaluate(&Batch::new(narrow.shape(), &samples));
    let mut wide = narrow.with_widths(128, 96, rng);
    let batch = Batch::new(wide.shape(), &samples);
    assert_eq!(wide.evaluate(&batch), before);

    for step in 1..=100 {
        wide.train_step(&batch, LOSS, Step::new(step, 0.003, 0.01), Rounding::Stochastic);
    }
    let with_new_neurons = wide.loss(&batch, LOSS);
    assert!(with_new_neurons < wide.with_widths(64, 32, rng).loss(&batch, LOSS));
}

#[test]
fn a_wider_network_keeps_finer_output_weights() {
    for (width, scale) in [(64, 64), (384, 128), (768, 256)] {
        let mut model = varied_model(Shape { width, ..shape(3) });
        let batch = Batch::new(model.shape(), &samples(1));
        // So large a step takes weights to their limit.
        model.train_step(&batch, LOSS, Step::new(1, 10.0, 0.0), Rounding::Stochastic);
        assert_eq!(model.to_weights().output_scale, scale);
    }
}

#[test]
fn a_network_of_one_output_gains_a_head_that_changes_nothing_until_it_learns() {
    let mut weights = varied_model(shape(3)).to_weights();
    let first_output = weights.output_weights.len() / OUTPUTS;
    weights.output_weights[first_output..].fill(0);
    weights.heads.fill(Head::zeroed());
    let (batch, rng) = (Batch::new(&weights.shape, &samples(10)), &mut random::stream(5, 0));
    let mut model = Model::from_weights(&weights).with_head(rng);
    assert_eq!(model.evaluate(&batch), Model::from_weights(&weights).evaluate(&batch));

    let before = model.to_weights();
    for step in 1..=20 {
        model.train_step(&batch, LOSS, Step::new(step, 0.003, 0.0), Rounding::Stochastic);
    }
    let after = model.to_weights();
    assert!(after.output_weights[first_output..] != before.output_weights[first_output..]);
    assert!(after.heads.iter().all(|head| head.correction_weights.iter().any(|weight| weight.abs() > 0.01)));
    assert!(model.with_head(rng).to_weights() == after, "a head that has learnt is kept");
}
