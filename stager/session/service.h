/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tells systemd when a service's probes are armed, as sd_notify(3) describes. */
#ifndef TAPLINE_STAGER_SESSION_SERVICE_H
#define TAPLINE_STAGER_SESSION_SERVICE_H

/* It does nothing outside a unit of Type=notify. */
void service_announce_ready(void);

#endif
