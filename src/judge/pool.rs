//! Shares builds and cases among worker threads, and reports them in a stable order.
//!
//! A job is one solution. A free worker takes work from the earliest job that has any: its build,
//! or its next case. So results come in nearly in order, and only a few programs are held at once.

use std::sync::{Arc, Condvar, Mutex, OnceLock};
use std::thread;

use anyhow::{Result, anyhow};

use super::{
    CaseResult, Crowd, Event, Judge, Jury, Listener, Prepared, ProblemResult, Runner,
    SolutionResult,
};
use crate::build::{BuildFailure, Program};
use crate::exec::Containment;
use crate::text;
use crate::verdict::Verdict;
use crate::workspace::{Problem, Solution};

/// Evidence is kept for this many failures of each verdict in one solution.
const EVIDENCE_KEPT: usize = 5;

/// Built by the first of a problem's jobs to need it, and dropped with the last.
type SharedJury = Arc<OnceLock<Result<Result<Arc<Jury>, BuildFailure>, String>>>;

struct Job<'a> {
    problem: &'a Problem,
    solution: &'a Solution,
    stage: Stage,
}

enum Stage {
    Unbuilt(SharedJury),
    Building,
    Running(Running),
    Done(Box<SolutionResult>),
    Reported,
}

struct Running {
    built: Arc<Built>,
    /// A slot for each case that has been handed out.
    results: Vec<Option<CaseResult>>,
    /// How many of the first results are in.
    settled: usize,
    /// How many cases count. Failing fast lowers it.
    wanted: usize,
    with_evidence: Vec<Verdict>,
}

struct Built {
    program: Program,
    jury: Arc<Jury>,
}

enum Task {
    Build(SharedJury),
    Case(Arc<Built>, usize),
}

struct State<'a> {
    jobs: Vec<Job<'a>>,
    /// The jobs before this one have been reported.
    first: usize,
    /// The jobs from this one on do not count. Failing fast lowers it.
    end: usize,
    idle_workers: usize,
    error: Option<anyhow::Error>,
    results: Vec<ProblemResult>,
    listener: Listener<'a>,
}

struct Pool<'a> {
    judge: &'a Judge<'a>,
    state: Mutex<State<'a>>,
    wake: Condvar,
    crowd: Crowd,
}

pub(super) fn run<'a>(
    judge: &'a Judge<'a>,
    problems: &'a [Problem],
    cases: usize,
    listener: Listener<'a>,
) -> Result<(Vec<ProblemResult>, Containment)> {
    let mut jobs = Vec::new();
    for problem in problems {
        let jury = SharedJury::default();
        let job = |solution| Job {
            problem,
            solution,
            stage: Stage::Unbuilt(Arc::clone(&jury)),
        };
        jobs.extend(problem.solutions.iter().map(job));
    }
    let workers = judge.workers.min(cases).max(1);
    let pool = Pool {
        judge,
        state: Mutex::new(State {
            first: 0,
            end: jobs.len(),
            jobs,
            idle_workers: 0,
            error: None,
            results: Vec::new(),
            listener,
        }),
        wake: Condvar::new(),
        crowd: Crowd::new(workers),
    };
    let containment = thread::scope(|scope| {
        for _ in 1..workers {
            scope.spawn(|| pool.work(&mut Runner::new(judge.cancel)));
        }
        let mut runner = Runner::new(judge.cancel);
        pool.work(&mut runner);
        runner.sandbox.containment()
    });
    let state = pool.state.into_inner().unwrap();
    judge.cancel.check()?;
    state
        .error
        .map_or_else(|| Ok((state.results, containment?)), Err)
}

impl Pool<'_> {
    fn work(&self, runner: &mut Runner) {
        runner.sandbox.warm_up();
        let mut state = self.state.lock().unwrap();
        while state.first < state.end && state.error.is_none() {
            let Some((index, task)) = state.next_task() else {
                state.idle_workers += 1;
                state = self.wake.wait(state).unwrap();
                state.idle_workers -= 1;
                continue;
            };
            let Job {
                problem, solution, ..
            } = state.jobs[index];
            drop(state);
            let outcome = match task {
                Task::Build(jury) => {
                    let stage = self.build(runner, problem, solution, &jury);
                    state = self.state.lock().unwrap();
                    stage.map(|stage| state.jobs[index].stage = stage)
                }
                Task::Case(built, case) => {
                    let trial = Prepared::new(problem, &built.jury, &built.program);
                    let result = self.crowd.judge(runner, trial, &problem.cases[case]);
                    state = self.state.lock().unwrap();
                    result.map(|result| state.record(index, case, result, self.judge))
                }
            };
            match outcome {
                Ok(()) => state.report(index, self.judge),
                Err(error) => _ = state.error.get_or_insert(error),
            }
            if state.idle_workers > 0 {
                self.wake.notify_all();
            }
        }
    }

    fn build(
        &self,
        runner: &mut Runner,
        problem: &Problem,
        solution: &Solution,
        jury: &SharedJury,
    ) -> Result<Stage> {
        let unrun = |verdict, message: &str| {
            Ok(Stage::Done(Box::new(SolutionResult::unrun(
                solution,
                verdict,
                text::visible_lines(message),
            ))))
        };
        if problem.cases.is_empty() && problem.is_sealed {
            return unrun(
                Verdict::Je,
                "there are no samples, and the other cases are hidden during the contest",
            );
        }
        if problem.cases.is_empty() {
            let tests = text::shown(&problem.tests);
            return unrun(
                Verdict::Je,
                &format!("there are no test cases: put NAME.in and NAME.out in {tests}"),
            );
        }
        let _shared = self.crowd.share();
        let (builder, sandbox) = (self.judge.builder, &mut runner.sandbox);
        let program = builder.build(
            sandbox,
            problem.solution_build(&solution.source, self.judge.profile),
        )?;
        let jury = jury.get_or_init(|| match Jury::build(builder, sandbox, problem) {
            Ok(built) => Ok(built.map(Arc::new)),
            Err(error) => Err(format!("{error:#}")),
        });
        match (jury.clone().map_err(|error| anyhow!(error))?, program) {
            (Err(BuildFailure::Rejected(message)), _) => unrun(Verdict::Je, &message),
            (Err(BuildFailure::Unsupported(why)), _) | (_, Err(BuildFailure::Unsupported(why))) => {
                unrun(Verdict::Skip, &why.0)
            }
            (_, Err(BuildFailure::Rejected(message))) => unrun(Verdict::Ce, &message),
            (Ok(jury), Ok(program)) => Ok(Stage::Running(Running {
                built: Arc::new(Built { program, jury }),
                results: Vec::new(),
                settled: 0,
                wanted: problem.cases.len(),
                with_evidence: Vec::new(),
            })),
        }
    }
}

impl State<'_> {
    fn next_task(&mut self) -> Option<(usize, Task)> {
        (self.first..self.end).find_map(|index| {
            let stage = &mut self.jobs[index].stage;
            let task = match stage {
                Stage::Unbuilt(jury) => {
                    let task = Task::Build(Arc::clone(jury));
                    *stage = Stage::Building;
                    task
                }
                Stage::Running(running) if running.results.len() < running.wanted => {
                    running.results.push(None);
                    Task::Case(Arc::clone(&running.built), running.results.len() - 1)
                }
                _ => return None,
            };
            Some((index, task))
        })
    }

    fn record(&mut self, index: usize, case: usize, result: CaseResult, judge: &Judge<'_>) {
        (self.listener)(Event::Progress { cases: 1 });
        let job = &mut self.jobs[index];
        let Stage::Running(running) = &mut job.stage else {
            return;
        };
        let is_expected = |result: &CaseResult| {
            job.solution
                .expectation
                .permits(&result.name, result.verdict)
        };
        if judge.fail_fast && !is_expected(&result) {
            running.wanted = running.wanted.min(case + 1);
            self.end = self.end.min(index + 1);
        }
        running.results[case] = Some(result);
        // Evidence is thinned in the cases' order, so that what is kept does not depend on timing.
        while let Some(Some(result)) = running.results.get_mut(running.settled) {
            if result.evidence.is_some() {
                let kept = running
                    .with_evidence
                    .iter()
                    .filter(|&&verdict| verdict == result.verdict)
                    .count();
                let is_needed = !is_expected(result) && kept < 2 * EVIDENCE_KEPT;
                if kept < EVIDENCE_KEPT || is_needed {
                    running.with_evidence.push(result.verdict);
                } else {
                    result.evidence = None;
                }
            }
            running.settled += 1;
        }
        if running.settled >= running.wanted {
            let cases = running
                .results
                .drain(..)
                .take(running.wanted)
                .flatten()
                .collect();
            job.stage = Stage::Done(Box::new(SolutionResult::of_cases(
                job.solution,
                cases,
                judge.partial,
            )));
        }
    }

    /// Announces the jobs that are done and next in line, now that `changed` has moved on.
    fn report(&mut self, changed: usize, judge: &Judge<'_>) {
        if let Stage::Done(result) = &self.jobs[changed].stage
            && judge.fail_fast
            && !result.ok
            && result.verdict != Verdict::Skip
        {
            self.end = self.end.min(changed + 1);
        }
        while self.first < self.end && matches!(self.jobs[self.first].stage, Stage::Done(_)) {
            let problem = self.jobs[self.first].problem;
            let Stage::Done(result) =
                std::mem::replace(&mut self.jobs[self.first].stage, Stage::Reported)
            else {
                break;
            };
            if self.first == 0 || !std::ptr::eq(self.jobs[self.first - 1].problem, problem) {
                (self.listener)(Event::Problem(problem));
                self.results.push(ProblemResult::new(problem));
            }
            (self.listener)(Event::Progress {
                cases: problem.cases.len() - result.cases.len(),
            });
            (self.listener)(Event::Solution(problem, &result));
            self.results
                .last_mut()
                .expect("pushed above")
                .solutions
                .push(*result);
            self.first += 1;
        }
    }
}
