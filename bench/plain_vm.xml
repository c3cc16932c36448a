<!-- plain_vm.py adds the name, the disk's path, a network card for ssh, and a screen's processor, memory, display and input. -->
<domain>
  <devices>
    <disk type="file" device="disk">
      <driver name="qemu" type="qcow2"/>
      <source/>
      <target dev="vda" bus="virtio"/>
    </disk>
    <channel type="unix">
      <target type="virtio" name="org.qemu.guest_agent.0"/>
    </channel>
    <channel type="unix">
      <target type="virtio" name="org.screenhost.bench.0"/>
    </channel>
    <graphics type="vnc">
      <listen type="socket"/>
    </graphics>
    <rng model="virtio">
      <backend model="random">/dev/urandom</backend>
    </rng>
    <controller type="usb" model="none"/>
    <memballoon model="none"/>
  </devices>
</domain>
