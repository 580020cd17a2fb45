{{header}}
# {{top}}.sh runs it. Or, in this folder: vivado -mode batch -source {{top}}.tcl
set top {{top}}
if {[file exists $top.bit] && [file size $top.bit] > 0} {
    error "ERROR: $top.bit exists; move or delete it, or build with $top.sh"
}

read_verilog $top.v
read_xdc $top.xdc
synth_design -top $top -part {{device}}
if {[llength [all_latches]] > 0} {
    error "ERROR: the design has a latch: [all_latches]"
}

opt_design
place_design
route_design
report_utilization -file $top.utilization.rpt
report_timing_summary -file $top.timing.rpt

# Vivado would write a bitstream that misses timing, with only a warning.
# A design with no flip-flop has no path, and without -quiet that would be an error.
set setup [get_property -quiet SLACK [get_timing_paths -setup]]
set hold [get_property -quiet SLACK [get_timing_paths -hold]]
foreach slack [concat $setup $hold] {
    if {$slack < 0} {
        error "ERROR: the design misses timing: a slack of $slack ns; see $top.timing.rpt"
    }
}

set figures [open $top.figures w]
puts $figures "logic_cells [llength [get_cells -quiet -hierarchical -filter {REF_NAME =~ LUT*}]]"
puts $figures "block_rams [llength [get_cells -quiet -hierarchical -filter {REF_NAME =~ RAMB*}]]"
# With several clocks, the worst slack need not be that of any one of them.
if {$setup ne "" && [llength [get_clocks]] == 1} {
    puts $figures "fmax_mhz [expr {1000.0 / ([get_property PERIOD [get_clocks]] - $setup)}]"
}
close $figures

write_bitstream -force $top.bit
