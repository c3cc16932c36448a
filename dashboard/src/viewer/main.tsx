import { render } from 'preact';
import { ticketOf } from '../live/connect';
import '../styles/base.css';
import '../styles/controls.css';
import '../styles/stage.css';
import '../styles/viewer.css';
import { ViewerPage } from './ViewerPage';

// A new link to the same screen differs only in its fragment, which loads no new page.
addEventListener('hashchange', () => location.reload());

render(<ViewerPage screenId={location.pathname.split('/')[2] ?? ''} ticket={ticketOf(location.href)} />, document.body);
