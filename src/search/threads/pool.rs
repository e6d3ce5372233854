//! The thread pool. The main thread is the caller's. Helpers last from one search to the next, and sleep between.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    thread::{self, JoinHandle},
};

use super::worker::{Team, Worker};
use crate::{
    memory::{self, OutOfMemory, numa::Node},
    nnue::Network,
};

pub struct Pool {
    pub main: Worker,
    pub helpers: Helpers,
    teams: Vec<Team>,
    /// Of each thread that runs.
    nodes: Vec<Node>,
}

#[derive(Default)]
pub struct Helpers {
    inboxes: Inboxes,
    threads: Vec<JoinHandle<()>>,
}

type Inboxes = Arc<Vec<Sender<Arc<Task>>>>;

/// Work for every helper.
struct Task {
    work: Box<dyn Fn(&mut Worker) + Send + Sync>,
    inboxes: Inboxes,
    /// Nothing is sent. It closes when the last helper lets go of the task, after all that the work holds.
    _done: Sender<()>,
}

/// Dropping it waits until every helper has done its task.
pub struct Running(Receiver<()>);

impl Pool {
    /// The main thread alone.
    pub fn single(network: &Arc<Network>) -> Result<Self, OutOfMemory> {
        Self::new(network, &[Node::ANY])
    }

    /// A thread on each of `nodes`, or on as many of the first as the system will start.
    pub fn new(network: &Arc<Network>, nodes: &[Node]) -> Result<Self, OutOfMemory> {
        let mut roster = Roster { network, latest: HashMap::new(), teams: Vec::new() };
        let (main, mut helpers) = (Worker::new(roster.join(&nodes[0])?)?, Helpers::default());
        for node in &nodes[1..] {
            // A thread that starts with no memory left aborts the process.
            memory::check_room(0, 1)?;
            if !helpers.add(roster.join(node)?)? {
                break;
            }
        }
        Ok(Self { main, nodes: nodes[..=helpers.len()].to_vec(), helpers, teams: roster.teams })
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn dismiss_helpers(&mut self) {
        self.helpers = Helpers::default();
        self.teams.truncate(1);
        self.nodes.truncate(1);
    }

    pub fn forget(&mut self) {
        let forget = |worker: &mut Worker| bytemuck::fill_zeroes(&mut worker.history);
        let _running = self.helpers.start(forget);
        forget(&mut self.main);
        self.teams.iter().for_each(|team| team.corrections[0].clear());
    }
}

/// Puts threads into teams, node by node.
struct Roster<'a> {
    network: &'a Arc<Network>,
    /// For each node, its latest team and how many have joined that.
    latest: HashMap<&'a Node, (Team, usize)>,
    teams: Vec<Team>,
}

impl<'a> Roster<'a> {
    fn join(&mut self, node: &'a Node) -> Result<Team, OutOfMemory> {
        let network = match self.latest.get_mut(node) {
            Some((team, members)) if *members < Team::SIZE => {
                *members += 1;
                return Ok(team.clone());
            }
            Some((full, _)) => full.network.clone(),
            None if *node == Node::ANY => self.network.clone(),
            None => {
                let _visit = node.visit();
                Arc::new(self.network.try_clone()?)
            }
        };
        let team = Team::new(node, network)?;
        self.latest.insert(node, (team.clone(), 1));
        self.teams.push(team.clone());
        Ok(team)
    }
}

impl Helpers {
    pub fn len(&self) -> usize {
        self.threads.len()
    }

    /// Has each helper do `work`. Each wakes two more, so that the caller spends no time on hundreds.
    pub fn start(&self, work: impl Fn(&mut Worker) + Send + Sync + 'static) -> Option<Running> {
        let (first, (_done, done)) = (self.inboxes.first()?, mpsc::channel());
        let _ = first.send(Arc::new(Task { work: Box::new(work), inboxes: self.inboxes.clone(), _done }));
        Some(Running(done))
    }

    /// Returns whether the system started the thread. It allocates its own memory, so that this lies on its node.
    fn add(&mut self, team: Team) -> Result<bool, OutOfMemory> {
        let (index, (inbox, tasks), (report, readiness)) = (self.len(), mpsc::channel(), mpsc::channel());
        let serve = move || {
            let _visit = team.node.visit();
            let Ok(mut worker) = Worker::new(team) else { return };
            let _ = report.send(());
            tasks.iter().for_each(|task: Arc<Task>| {
                for inbox in task.inboxes.iter().skip(2 * index + 1).take(2) {
                    let _ = inbox.send(task.clone());
                }
                (task.work)(&mut worker);
            });
        };
        let Ok(thread) = thread::Builder::new().name("helper".into()).spawn(serve) else { return Ok(false) };
        self.threads.push(thread);
        Arc::make_mut(&mut self.inboxes).push(inbox);
        readiness.recv().map(|()| true).or(Err(OutOfMemory))
    }
}

impl Drop for Helpers {
    /// A helper ends when its inbox closes. Its memory is free once it has been joined.
    fn drop(&mut self) {
        self.inboxes = Inboxes::default();
        for thread in self.threads.drain(..) {
            let _ = thread.join();
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.recv();
    }
}

#[cfg(test)]
mod tests {
    use std::{collections::HashSet, sync::Mutex};

    use super::*;

    /// Each helper's thread, and the address of its corrections.
    fn roll_call(pool: &Pool) -> HashSet<(thread::ThreadId, usize)> {
        let answers = Arc::new(Mutex::new(Vec::new()));
        let list = answers.clone();
        drop(pool.helpers.start(move |worker| {
            list.lock().unwrap().push((thread::current().id(), worker.team.corrections.as_ptr().addr()));
        }));
        let answers = Arc::into_inner(answers).unwrap().into_inner().unwrap();
        assert_eq!(answers.len(), pool.helpers.len());
        answers.into_iter().collect()
    }

    #[test]
    fn the_same_helpers_do_each_task_once_and_share_corrections_in_teams() {
        let pool = Pool::new(&Network::embedded().unwrap(), &vec![Node::ANY; 2 * Team::SIZE + 1]).unwrap();
        let helpers = roll_call(&pool);
        assert_eq!((helpers.len(), &helpers), (2 * Team::SIZE, &roll_call(&pool)));
        let members = |team: &Team| {
            helpers.iter().filter(|(_, address)| *address == team.corrections.as_ptr().addr()).count()
        };
        assert_eq!(pool.teams.iter().map(members).collect::<Vec<_>>(), [Team::SIZE - 1, Team::SIZE, 1]);
    }
}
