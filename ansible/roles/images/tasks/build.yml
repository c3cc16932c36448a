- name: Copy the recipe's folder of {{ image.name }}
  ansible.builtin.copy:
    src: "{{ [playbook_dir, image.recipe | expanduser] | path_join | dirname }}/"
    dest: /var/cache/screenhost-recipes/{{ image.name }}/
    mode: preserve
  when: "'recipe' in image"

- name: Build, which takes minutes unless it is up to date, the image {{ image.name }}
  ansible.builtin.command:
    argv: >-
      {{ ['screenhost', 'image', 'build', '--if-changed', '--name', image.name]
      + (['/var/cache/screenhost-recipes/%s/%s' % (image.name, image.recipe | basename)] if 'recipe' in image else []) }}
  register: images_build
  changed_when: "'is up to date' not in images_build.stdout"
