//! The integration tests, in one binary so that they link once.

mod blocks;
mod boards;
mod caps;
mod check;
mod components;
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
mod new;
mod own_verilog;
mod play;
mod promises;
mod referee;
mod scripts;
mod variants;
mod whyp;
