- name: Set the host's firewall
  when: screenhost_firewall | bool
  block:
    # sudo drops this variable.
    - name: Find the port of this SSH connection
      ansible.builtin.command: printenv SSH_CONNECTION
      become: false
      register: firewall_connection
      changed_when: false
      failed_when: false
      check_mode: false

    - name: Find the other ports of SSH, of which there may be none  # noqa risky-shell-pipe
      ansible.builtin.shell: |
        sshd -T | sed -nE 's/^(port |listenaddress .*:)([0-9]+)$/\2/p'
        systemctl show --property=Listen ssh.socket | sed -nE 's/.*:([0-9]+) \(Stream\)$/\1/p'
      register: firewall_sshd
      changed_when: false
      check_mode: false

    - name: Write the rules
      vars:
        ssh_ports: "{{ firewall_sshd.stdout_lines + firewall_connection.stdout.split()[3:] or [22] }}"
      ansible.builtin.template:
        src: host.nft.j2
        dest: /etc/screenhost-firewall.nft
        mode: "0644"
        validate: nft --check --file %s
      notify: Load the firewall

    - name: Write the unit that loads them
      ansible.builtin.copy:
        src: screenhost-firewall.service
        dest: /etc/systemd/system/
        mode: "0644"
      register: firewall_unit

    - name: Load them, now and at boot
      ansible.builtin.systemd:
        name: screenhost-firewall
        daemon_reload: "{{ firewall_unit.changed }}"
        enabled: true
        state: started
      when: not (ansible_check_mode and firewall_unit.changed)
