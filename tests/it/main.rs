//! The integration tests, in one binary so that they link once.

mod diagram;
mod play;
