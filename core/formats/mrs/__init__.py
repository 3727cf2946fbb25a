"""MRS and its kin: profiles, ACE's output, SimpleMRS, DMRS and Robust MRS."""
