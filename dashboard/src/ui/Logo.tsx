export const Logo = () => (
  <span class="logo">
    <img src="/assets/icon.svg" alt="" width={26} height={26} />
    <span>screenhost</span>
  </span>
);
