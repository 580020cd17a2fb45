
architecture rtl of controller is
begin
    -- Your state machine goes here, in place of these five lines.
    spin  <= '0';
    count <= '0';
    score <= '0';
    win   <= '0';
    lose  <= '0';
end architecture;
