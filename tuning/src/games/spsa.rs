//! The `spsa` subcommand: tunes all search parameters at once by games.
//!
//! Each round shifts every parameter up or down at random for one player, and the other way for its opponent.
//! All parameters then move towards the winner. Shifts and moves both shrink as the run goes on.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use clap::value_parser;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{
    MAX_GAMES,
    fastchess::{self, Conditions, Player},
};
use crate::{
    child::UciChild,
    files, outputs,
    progress::{self, say},
    random,
};

const FORMAT: &str = "ferz-spsa";
const VERSION: u32 = 1;
/// The exponents with which moves and shifts shrink, as Spall recommends them.
const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
/// Moves start as if this share of the run were over, which keeps the first ones from being wild.
const STABILITY: f64 = 0.1;

/// Tune the search parameters of an engine built with `--features tune`. Run it again to resume.
#[derive(clap::Args)]
pub struct Arguments {
    /// The engine: a path, or a name on the PATH
    #[arg(long)]
    engine: PathBuf,
    /// Its network [default: its own]
    #[arg(long)]
    network: Option<PathBuf>,
    /// The JSON file that keeps the state
    #[arg(long)]
    out: PathBuf,
    /// Tune only these parameters [default: all]
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// How many games in all, rounded up to whole rounds
    #[arg(long, default_value_t = 30_000, value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: u64,
    /// Pairs of games in a round; give each thread a few
    #[arg(long, default_value_t = 8, value_parser = value_parser!(u64).range(1..=1000))]
    pairs: u64,
    /// Multiplies the engine's shifts and rates, which suit tens of thousands of games
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u32).range(1..=10))]
    boldness: u32,
    #[command(flatten)]
    conditions: Conditions,
}

#[derive(Serialize, Deserialize)]
struct State {
    format: String,
    version: u32,
    settings: String,
    /// The checksums of the engine and its network.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    player: Option<String>,
    rounds_done: u64,
    parameters: Vec<Parameter>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Parameter {
    name: String,
    start: f64,
    value: f64,
    min: f64,
    max: f64,
    /// The shift at the end of the run.
    c_end: f64,
    /// At the end of the run, a game won moves the value by this share of the shift.
    r_end: f64,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { engine, network, out, only, pairs, boldness, conditions, .. } = arguments;
    let player = |name| Player::new(name, engine, network.as_deref());
    let rounds = arguments.games.div_ceil(2 * pairs);
    let settings = format!(
        "{} rounds={rounds} pairs={pairs} boldness={boldness} only={}",
        conditions.describe()?,
        only.join(",")
    );
    let program = player("up")?.program;
    // No input can be at `out`, which is refused unless it is a state.
    let _lock = outputs::claim(out, &[])?;
    let mut state = State::open(arguments, &program, settings)?;

    let bar = progress::resumed_bar(state.rounds_done.min(rounds) * 2 * pairs, rounds * 2 * pairs, "games");
    for round in state.rounds_done..rounds {
        let mut rng = random::stream(conditions.seed.into(), round);
        let (mut players, mut moves) = ([player("up")?, player("down")?], Vec::new());
        for parameter in &state.parameters {
            let (shift, move_per_win) = parameter.gains((round + 1) as f64 / rounds as f64);
            // Rounding at a random threshold lets a shift of less than 1 count on average.
            let (sign, threshold) = (if rng.random() { 1.0 } else { -1.0 }, rng.random::<f64>());
            for (player, sign) in players.iter_mut().zip([sign, -sign]) {
                let value = parameter.within_range((parameter.value + sign * shift + threshold).floor());
                player.options.push((parameter.name.clone(), (value as i64).to_string().into()));
            }
            moves.push(sign * move_per_win);
        }
        let scratch = tempfile::tempdir()?;
        let command =
            conditions.command(&players, *pairs, rng.random(), &scratch.path().join("fastchess.json"))?;
        let standing =
            fastchess::play(command, "up", |standing| bar.set_position(round * 2 * pairs + standing.games))?;
        ensure!(standing.games == 2 * pairs, "fastchess played {} of {} games", standing.games, 2 * pairs);
        bar.suspend(|| standing.forfeits.iter().for_each(|game| say!("round {round}: forfeit in {game}")));
        for (parameter, move_per_win) in state.parameters.iter_mut().zip(moves) {
            parameter.value = parameter.within_range(parameter.value + move_per_win * standing.lead as f64);
        }
        state.rounds_done = round + 1;
        files::write_json(out, &state)?;
    }
    bar.finish_and_clear();
    for Parameter { name, start, value, .. } in &state.parameters {
        say!("{name} {} (from {start})", value.round() as i64);
    }
    Ok(())
}

impl State {
    fn open(arguments: &Arguments, program: &Path, settings: String) -> Result<Self> {
        let path = &arguments.out;
        let player = Some(super::player("engine", program, arguments.network.as_deref(), &[])?.1);
        if path.exists() {
            let state: Self = files::read_json(path, FORMAT, VERSION)
                .with_context(|| format!("cannot use {}", path.display()))?;
            ensure!(
                state.settings == settings,
                "{} is from another run, `{}`: choose another --out",
                path.display(),
                state.settings
            );
            ensure!(
                state.player.is_none() || state.player == player,
                "{} is from a run with another engine or network: choose another --out",
                path.display()
            );
            return Ok(state);
        }
        let mut parameters = ask_parameters(program)
            .with_context(|| format!("cannot get the parameters of {}", program.display()))?;
        for name in &arguments.only {
            ensure!(
                parameters.iter().any(|known| known.name == *name),
                "the engine has no parameter {name:?}"
            );
        }
        parameters.retain(|parameter| arguments.only.is_empty() || arguments.only.contains(&parameter.name));
        for parameter in &mut parameters {
            parameter.c_end *= f64::from(arguments.boldness);
            parameter.r_end *= f64::from(arguments.boldness);
        }
        let state =
            Self { format: FORMAT.into(), version: VERSION, settings, player, rounds_done: 0, parameters };
        files::write_json(path, &state).map(|()| state)
    }
}

fn ask_parameters(program: &Path) -> Result<Vec<Parameter>> {
    let mut parameters = Vec::new();
    let mut engine = UciChild::start(program, Duration::from_secs(30))?;
    engine.ask("uci\n", "uciok", |_| Ok(()))?;
    engine.ask("spsa\nisready\n", "readyok", |line| {
        if let Some((name, numbers)) = line.split_once(", int,") {
            parameters.push(Parameter::parse(name, numbers)?);
        }
        Ok(())
    })?;
    ensure!(!parameters.is_empty(), "it lists none: build it with `--features tune`");
    Ok(parameters)
}

impl Parameter {
    fn parse(name: &str, numbers: &str) -> Result<Self> {
        let numbers =
            numbers.split(',').map(|number| number.trim().parse()).collect::<Result<Vec<f64>, _>>()?;
        let [value, min, max, c_end, r_end] = numbers[..] else { bail!("it needs five numbers") };
        let is_sound = numbers.iter().all(|number| number.abs() < 1e9) && c_end > 0.0 && r_end > 0.0;
        ensure!(is_sound && (min..=max).contains(&value), "its numbers are out of range");
        Ok(Self { name: name.into(), start: value, value, min, max, c_end, r_end })
    }

    /// The shift, and the move for each game won, when this share of the run is played.
    fn gains(&self, share: f64) -> (f64, f64) {
        let shift = self.c_end / share.powf(GAMMA);
        let rate = self.r_end * self.c_end.powi(2) * ((STABILITY + 1.0) / (STABILITY + share)).powf(ALPHA);
        (shift, rate / shift)
    }

    fn within_range(&self, value: f64) -> f64 {
        value.max(self.min).min(self.max)
    }
}
