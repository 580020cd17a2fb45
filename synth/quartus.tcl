{{header}}
# Run it in this folder: quartus_sh -t {{top}}.tcl
load_package flow
set top {{top}}
file delete $top.sof $top.pof

proc report {name} {
    set file [open $name]
    set text [read $file]
    close $file
    return $text
}

project_open $top
execute_module -tool map
if {[regexp {Inferred latch for [^\n]*} [report $top.map.rpt] latch]} {
    error "ERROR: the design has a latch: $latch"
}

execute_module -tool fit -args --seed={{seed}}
execute_module -tool sta

# Quartus would write a bitstream that misses timing, with only a warning.
if {[regexp {Slack *: (-[0-9.]+)} [report $top.sta.summary] -> slack]} {
    error "ERROR: the design misses timing: a slack of $slack ns; see $top.sta.rpt"
}

set figures [open $top.figures w]
foreach {figure step pattern} {
    logic_cells fit {; Total logic elements *; ([0-9,]+)}
    block_rams  fit {; M[0-9]+Ks *; ([0-9,]+)}
    fmax_mhz    sta {; ([0-9.]+) MHz *;}
} {
    if {[regexp $pattern [report $top.$step.rpt] -> value]} {
        puts $figures "$figure [string map {, {}} $value]"
    }
}
close $figures

execute_module -tool asm
project_close
