# Plays Vivado or Quartus for a generated script, in tclsh. It knows only the commands
# below, and notes each call in the file `calls`, with its words between bars.
# SLACK and LATCH in the environment are what its reports say. No SLACK means no path.
set calls [open calls w]
fconfigure $calls -buffering line

proc command {name {body {}}} {
    proc $name args "puts \$::calls \[join \[linsert \$args 0 $name\] |\]\n$body"
}

proc save {name text} {
    set file [open $name w]
    puts $file $text
    close $file
}

foreach name {
    read_verilog synth_design opt_design place_design route_design report_utilization
    report_timing_summary current_design set_property
    create_clock set_false_path load_package project_close set_global_assignment
    set_location_assignment set_instance_assignment
} {
    command $name
}
command get_ports {lindex $args 0}
command get_clocks {return clock}

command read_xdc {source [lindex $args 0]}
command all_latches {return $::env(LATCH)}
command get_cells {expr {[string match *LUT* $args] ? "a b c" : "a"}}
command get_timing_paths {expr {$::env(SLACK) eq "" ? "" : "path"}}
command get_property {
    if {"SLACK" ni $args} {return 10.0}
    if {[lindex $args end] eq "" && "-quiet" ni $args} {
        error {ERROR: [Common 17-55] 'get_property' expects at least one object.}
    }
    return $::env(SLACK)
}
# A sync word, and the packet that holds the IDCODE of an XC7A35T.
command write_bitstream {
    set file [open [lindex $args end] wb]
    puts -nonewline $file [binary format H* aa995566300180010362d093]
    close $file
}

command project_open {
    close [open $::top.qpf]
    save $::top.qpf "# Copyright: Quartus writes this file anew"
    # Quartus reads the index of a bus as text, not as a command.
    for {set bit 0} {$bit < 32} {incr bit} {
        proc $bit {} [list return "\[$bit\]"]
    }
    source $::top.qsf
    source $::top.sdc
}
command execute_module {
    switch [lindex $args 1] {
        map {save $::top.map.rpt [expr {$::env(LATCH) eq "" ? "" : "Inferred latch for $::env(LATCH)"}]}
        fit {save $::top.fit.rpt "; Total logic elements ; 1,203 / 33,216 ;\n; M4Ks ; 9 / 105 ;"}
        sta {
            save $::top.sta.summary "Type  : Slow Model Setup 'clock'\nSlack : $::env(SLACK)"
            save $::top.sta.rpt [join {
                "; Clock Name ; Type ; Period ; Frequency ; Rise  ; Fall   ;"
                "; clock      ; Base ; 20.000 ; 50.0 MHz  ; 0.000 ; 10.000 ;"
                "; Fmax      ; Restricted Fmax ; Clock Name ; Note ;"
                "; 91.25 MHz ; 88.5 MHz        ; clock      ;      ;"
            } \n]
        }
        asm {
            save $::top.sof bits
            save $::top.pof bits
        }
    }
}

source [lindex $argv end]
