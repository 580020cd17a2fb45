//! Users' VHDL, held against GHDL's simulator.
