//! The integration tests, in one binary so that they link once.

mod caps;
mod components;
mod corners;
mod crack_the_code;
mod designs;
mod diagram;
mod engines;
mod evidence;
mod export;
mod fifteen;
mod flow;
mod hdl;
mod layers;
mod live;
mod meaning;
mod new;
mod own_verilog;
mod play;
mod promises;
mod random_trees;
mod referee;
mod refused_blocks;
mod scripts;
mod variants;
mod whyp;
