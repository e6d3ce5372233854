//! The `rounds` subcommand: one training run on more positions than the disk holds.
//!
//! Each round labels new games, trains on them and deletes them. The learning rate and the optimiser run on
//! from round to round, and the checkpoint's step alone says where a run stands.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use clap::value_parser;

use super::{
    data::{self, Data},
    run::{AFRESH, Flags, Run},
};
use crate::{
    files,
    label::{self, Job, Recipe, Source},
    model::Sample,
    outputs::{self, Force},
    progress::say,
    record::Record,
    shard::Shard,
};

/// A run's seed and a round's number make the seed of its games. Round 0 is the held-out games, of seed 0
/// in every run, so that the losses of different runs compare.
const MAX_ROUNDS: u64 = 999_999;
/// The names of the folders of shards.
const HELD_OUT: &str = "held-out";
const ROUND: &str = "round-";
/// A record in its shard, and its copy in the shuffle.
const BYTES_PER_POSITION: u64 = (size_of::<Record>() + size_of::<Sample>()) as u64;

/// Label and train by turns, and delete what is used. Run it again to resume.
#[derive(clap::Args)]
#[command(mut_arg("positions", |flag| flag.required(true).help("How many positions to label in all")))]
#[command(mut_arg("epochs", |flag| flag.default_value("2").help("Passes over each round's positions")))]
#[command(mut_arg("seed", |flag| flag.help("Decides the games, the first weights and the shuffle")))]
#[command(mut_arg("out", |flag| flag.help("The network to write. Beside it go OUT.checkpoint, OUT.svg and the folder OUT.data")))]
pub struct Arguments {
    /// The most positions in a round. Each takes 60 bytes of disk while its round lasts
    #[arg(long, default_value_t = 100_000_000, value_parser = value_parser!(u64).range(1..=10_000_000_000))]
    round_size: u64,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    recipe: Recipe,
}

pub fn run(Arguments { round_size, flags, recipe }: &Arguments) -> Result<()> {
    let settings = &flags.settings;
    let positions = settings.positions.context("--positions is missing")?;
    let rounds = positions.div_ceil(*round_size);
    ensure!(rounds <= MAX_ROUNDS, "{rounds} rounds are more than the {MAX_ROUNDS} that a run may have");
    let (round_size, schedule) = (positions.div_ceil(rounds), settings.schedule(positions));
    let last_step = |round: u64| (u128::from(schedule.steps) * u128::from(round) / u128::from(rounds)) as u64;

    let (source, folder) = (recipe.source()?, flags.out.with_added_extension("data"));
    let mut run = Run::open(flags, recipe.files())?;
    outputs::check_not_input(&folder, &[recipe.files(), settings.start.iter().cloned().collect()].concat())?;
    if let Source::Engine { program, .. } = &source {
        let teacher = recipe.start_teacher(program);
        teacher.with_context(|| format!("cannot use the teacher {}", program.display()))?.check_bias()?;
    }
    let recipe = pin(&mut run, flags, recipe, &folder, format!("{rounds} rounds by {}", source.describe()))?;

    let round_folder =
        |round| folder.join(if round == 0 { HELD_OUT.into() } else { format!("{ROUND}{round}") });
    let label = |round, positions, earlier: Option<&Shard>| {
        let seed =
            if round == 0 { 0 } else { settings.seed.wrapping_mul(MAX_ROUNDS + 1).wrapping_add(round) };
        let folder = round_folder(round);
        let mut job = Job::new(&recipe, &source, seed, positions, &folder)?;
        job.earlier = earlier.cloned();
        label::fill(job, flags.threads.count()?, Force { force: true })?;
        Shard::find(&[folder])
    };
    let held_out_shards = label(0, data::held_out_positions(positions), None)?;
    let held_out = data::samples(&held_out_shards, settings)?;
    let megabytes = (round_size.next_multiple_of(recipe.shard_size) * BYTES_PER_POSITION).div_ceil(1_000_000);
    say!(
        "{rounds} rounds of {round_size} positions, each on about {megabytes} MB of disk; {} held out",
        held_out.len()
    );

    flags.threads.pool()?.install(|| {
        for round in 1..=rounds {
            let steps = [last_step(round - 1), last_step(round)];
            if run.checkpoint.progress.steps_done < steps[1] {
                say!("round {round} of {rounds}");
                let data =
                    Data::mix(&label(round, round_size, held_out_shards.first())?, settings, &folder, false)?;
                run.train(&data, &held_out, &schedule, steps)?;
            }
            delete(&round_folder(round))?;
        }
        run.finish()
    })
}

/// Ties the run to its recipe, and returns that with a copy of the network that plays the games.
/// A build with a newer network can then resume the run.
fn pin(run: &mut Run, flags: &Flags, recipe: &Recipe, folder: &Path, plan: String) -> Result<Recipe> {
    let copy = folder.join("player.nnue");
    let kept = (run.is_resumed && copy.exists()).then(|| copy.clone());
    let recipe = Recipe { network: recipe.network.clone().or(kept), ..recipe.clone() };
    let (plan, progress) = (format!("{plan} with {}", recipe.describe()?), &mut run.checkpoint.progress);
    if run.is_resumed {
        let (path, earlier) = (flags.checkpoint_path(), progress.rounds.as_deref().unwrap_or("train"));
        ensure!(earlier == plan, "{} is from another run, `{earlier}`: {AFRESH}", path.display());
        say!("resuming {} after step {}", path.display(), progress.steps_done);
    } else {
        flags.force.check(folder)?;
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            if entry.file_name().to_str().is_some_and(|name| name == HELD_OUT || name.starts_with(ROUND)) {
                delete(&entry.path())?;
            }
        }
        progress.rounds = Some(plan);
        run.save()?;
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    files::write_whole(&copy, &files::read_network(recipe.network.as_deref())?.bytes)?;
    Ok(Recipe { network: Some(copy), ..recipe })
}

fn delete(shards: &Path) -> Result<()> {
    if shards.exists() {
        fs::remove_dir_all(shards).with_context(|| format!("cannot delete {}", shards.display()))?;
    }
    Ok(())
}
