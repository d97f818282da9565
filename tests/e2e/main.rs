//! The command, run as users run it.

mod conventions;
mod formats;
mod gallery;
mod layers;
mod main_job;
mod manual;
mod outlook;
mod outside_matcher;
mod refusals;
mod stored;
