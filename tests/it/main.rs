//! The integration tests, in one binary so that they link once.

mod components;
mod crack_the_code;
mod designs;
mod diagram;
mod evidence;
mod fifteen;
mod flow;
mod play;
mod scripts;
mod whyp;
