//! The schedule of a judging run: which build or case is next, and results in a stable order.
//!
//! A job is one solution. A free worker takes work from the earliest job that has any: its build,
//! or its next case. So results come in nearly in order, and only a few programs are held at once.

use std::collections::HashMap;

use super::Schedule;
use crate::build::Profile;
use crate::event::{CaseFiles, Event};
use crate::results::{CaseResult, ProblemResult, SolutionResult};
use crate::verdict::Verdict;
use crate::workspace::{Plan, Solution};

/// Evidence is kept for this many failures of each verdict in one solution.
const EVIDENCE_KEPT: usize = 5;

/// `P` is a built solution, which the schedule only passes along.
pub struct Jobs<'a, P> {
    jobs: Vec<(Job<'a>, Phase<P>)>,
    /// The jobs before this one have been reported.
    first: usize,
    /// The jobs from this one on do not count. Failing fast lowers it.
    end: usize,
    fail_fast: bool,
    pub results: Vec<ProblemResult>,
}

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub number: usize,
    pub plan_number: usize,
    pub plan: &'a Plan,
    pub solution: &'a Solution,
}

pub enum Task<P> {
    Build,
    Case(P, usize),
}

pub enum Done<P> {
    Built(P),
    NotBuilt(Verdict, String),
    Case(usize, CaseResult, Option<CaseFiles>),
}

enum Phase<P> {
    Waiting,
    Building,
    Running(P, Tally),
    Judged(Box<SolutionResult>),
    Reported,
}

#[derive(Default)]
struct Tally {
    /// A slot for each case that has been handed out.
    results: Vec<Option<CaseResult>>,
    /// How many of the first results are in.
    settled: usize,
    /// How many cases count. Failing fast lowers it.
    wanted: usize,
    with_evidence: HashMap<Verdict, usize>,
}

impl<'a, P> Jobs<'a, P> {
    pub fn new(plans: &'a [Plan], fail_fast: bool) -> Self {
        let mut jobs = Vec::new();
        for (plan_number, plan) in plans.iter().enumerate() {
            for solution in &plan.solutions {
                let number = jobs.len();
                jobs.push((
                    Job {
                        number,
                        plan_number,
                        plan,
                        solution,
                    },
                    Phase::Waiting,
                ));
            }
        }
        Self {
            first: 0,
            end: jobs.len(),
            jobs,
            fail_fast,
            results: Vec::new(),
        }
    }

    /// Announces the jobs that are judged and next in line.
    fn report(&mut self, events: &mut Vec<Event>) {
        while self.first < self.end
            && let (job, phase @ Phase::Judged(_)) = &mut self.jobs[self.first]
            && let Phase::Judged(result) = std::mem::replace(phase, Phase::Reported)
        {
            if std::ptr::eq(job.solution, &job.plan.solutions[0]) {
                self.results.push(ProblemResult::new(job.plan));
            }
            let problem = self.results.last_mut().expect("pushed above");
            problem.solutions.push((*result).clone());
            events.push(Event::Solution {
                problem: problem.id.clone(),
                result,
            });
            self.first += 1;
        }
    }
}

impl<'a, P: Clone + Send> Schedule for Jobs<'a, P> {
    type Task = (Job<'a>, Task<P>);
    type Done = (Job<'a>, Done<P>);

    fn next(&mut self) -> Option<Self::Task> {
        let mut open = self.jobs.get_mut(self.first..self.end)?.iter_mut();
        open.find_map(|(job, phase)| match phase {
            Phase::Waiting => {
                *phase = Phase::Building;
                Some((*job, Task::Build))
            }
            Phase::Running(built, tally) if tally.results.len() < tally.wanted => {
                tally.results.push(None);
                Some((*job, Task::Case(built.clone(), tally.results.len() - 1)))
            }
            _ => None,
        })
    }

    fn record(&mut self, (job, done): Self::Done, events: &mut Vec<Event>) {
        let (problem, solution) = (job.plan.problem.id.clone(), job.solution.path.clone());
        let phase = &mut self.jobs[job.number].1;
        let mut has_failed = false;
        match done {
            Done::Built(built) => {
                events.push(Event::Built {
                    problem,
                    solution,
                    verdict: None,
                    message: String::new(),
                });
                let wanted = job.plan.cases.len();
                *phase = Phase::Running(
                    built,
                    Tally {
                        wanted,
                        ..Tally::default()
                    },
                );
            }
            Done::NotBuilt(verdict, message) => {
                *phase = Phase::Judged(
                    SolutionResult::unrun(job.solution, verdict, message.clone()).into(),
                );
                events.push(Event::Built {
                    problem,
                    solution,
                    verdict: Some(verdict),
                    message,
                });
            }
            Done::Case(index, mut result, files) => {
                let Phase::Running(_, tally) = phase else {
                    return;
                };
                result.ok = job
                    .solution
                    .expectation
                    .permits(&result.name, result.verdict);
                has_failed = !result.ok;
                if has_failed && self.fail_fast {
                    tally.wanted = tally.wanted.min(index + 1);
                }
                events.push(Event::Case {
                    problem,
                    solution,
                    index,
                    result: result.clone(),
                    files,
                });
                if let Some(cases) = tally.add(index, result) {
                    let mut result =
                        SolutionResult::of_cases(job.solution, cases, job.plan.is_partial);
                    if job.plan.profile == Profile::Normal {
                        result.warn_of_near_limits(job.plan.problem.limits);
                    }
                    *phase = Phase::Judged(result.into());
                }
            }
        }
        has_failed |= matches!(phase, Phase::Judged(it) if !it.ok && it.verdict != Verdict::Skip);
        if has_failed && self.fail_fast {
            self.end = self.end.min(job.number + 1);
        }
        self.report(events);
    }
}

impl Tally {
    /// Gives the results of the cases that count, once they are all in.
    fn add(&mut self, index: usize, result: CaseResult) -> Option<Vec<CaseResult>> {
        self.results[index] = Some(result);
        // Evidence is thinned in the cases' order, so that what is kept does not depend on timing.
        while let Some(Some(result)) = self.results.get_mut(self.settled) {
            if result.evidence.is_some() {
                let kept = self.with_evidence.entry(result.verdict).or_default();
                if *kept < EVIDENCE_KEPT * if result.ok { 1 } else { 2 } {
                    *kept += 1;
                } else {
                    result.evidence = None;
                }
            }
            self.settled += 1;
        }
        (self.settled >= self.wanted)
            .then(|| self.results.drain(..).take(self.wanted).flatten().collect())
    }
}

#[cfg(test)]
mod tests;
