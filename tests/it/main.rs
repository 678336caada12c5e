//! Tests of the real binary, over real stdio. One test program, so that it is linked once.

mod harness;

mod answers;
mod cache;
mod cli;
mod clients;
mod doctor;
mod edit_bytes;
mod edit_symbol;
mod edits;
mod files;
mod folder_map;
mod freshness;
mod grep;
mod grep_filter;
mod install;
mod layering;
mod load;
mod manual;
mod paths;
mod protocol;
mod ranking;
mod references;
mod release;
mod replace_in_files;
mod resolving;
mod resources;
mod run_tests;
mod runners;
mod search;
mod signals;
mod symbols;
mod undo;
mod vectors;
mod walks;
