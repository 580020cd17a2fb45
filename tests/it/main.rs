//! The integration tests, in one binary so that they link once.

mod crack_the_code;
mod components;
mod diagram;
mod fifteen;
mod play;
mod scripts;
mod whyp;
