- name: Copy images
  ansible.builtin.include_tasks: copy.yml
  loop: "{{ screenhost_images | difference(preflight_built_images) }}"
  loop_control:
    loop_var: image
    label: "{{ image.name }}"

- name: Build images
  ansible.builtin.include_tasks: build.yml
  loop: "{{ preflight_built_images }}"
  loop_control:
    loop_var: image
    label: "{{ image.name }}"
